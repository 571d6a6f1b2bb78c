// Preloaded into retrydrill's workers. It notes which line of the target's own code sends each HTTP request.
// note.go has the format. Node writes a request some time after the call that made it, so the stack is taken at that call.
'use strict';

// quietly returns a function that never throws: the target then runs as well, and its request has no source.
const quietly = (action) => (...args) => {
  try {
    return action(...args);
  } catch {
    return undefined;
  }
};

quietly(() => {
  const channels = require('diagnostics_channel');
  const { openSync, writeSync, closeSync, realpathSync, constants } = require('fs');
  const http = require('http');
  const { fileURLToPath } = require('url');

  // ownName returns a file's path from the config's folder, or nothing if it is not the target's own code.
  const ownName = quietly((file) => {
    if (!/^(\/|file:)/.test(file) || file.includes('/node_modules/')) return undefined;
    const path = realpathSync(file.startsWith('file:') ? fileURLToPath(file) : file);
    const root = realpathSync(process.env.RETRYDRILL_SOURCE_ROOT).replace(/\/?$/, '/');
    if (!path.startsWith(root) || path.startsWith(__dirname + '/')) return undefined;
    const name = path.slice(root.length);
    return /(^|\/)(node_modules|\.yarn)\/|[\t\n]/.test(name) ? undefined : name;
  });

  // The stack is read as text, since only that has gone through the program's source maps.
  function stack() {
    const holder = {};
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 64;
    try {
      Error.captureStackTrace(holder);
      return holder.stack.split('\n');
    } finally {
      Error.stackTraceLimit = limit;
    }
  }

  // source describes the innermost frame of the target's own code, if there is one.
  const source = quietly(() => {
    for (const line of stack()) {
      const [, caller = '', file, number] = /^\s+at (?:async )?(?:([^/]*?) \()?(.+):(\d+):\d+\)?$/.exec(line) || [];
      const name = file && ownName(file);
      if (name) return `\t${name}\t${number}\t${caller.includes('<') ? '' : caller.replace(/^Object\.| \[as .*/g, '')}`;
    }
    return undefined;
  });

  const note = quietly((socket, described = '') => {
    if (!socket.localPort) return;
    const file = openSync(process.env.RETRYDRILL_SOURCE_NOTES, constants.O_WRONLY | constants.O_APPEND);
    try {
      writeSync(file, `${socket.localPort}\t${socket.remotePort}${described}\n`);
    } finally {
      closeSync(file);
    }
  });

  // A socket holds back what is written to it until it has connected, and only then has its ports.
  function noteOnceConnected(socket, described) {
    if (socket.connecting) {
      socket.prependOnceListener('connect', () => note(socket, described));
    } else {
      note(socket, described);
    }
  }

  // before has a method call an observer first, with the object and the first argument.
  function before(prototype, name, observer) {
    const method = prototype[name];
    const observe = quietly(observer);
    const wrapper = function (...args) {
      observe(this, args[0]);
      return method.apply(this, args);
    };
    Object.defineProperties(wrapper, { name: { value: method.name }, length: { value: method.length } });
    Object.defineProperty(prototype, name, { value: wrapper, writable: true, configurable: true });
  }

  const sources = new WeakMap();

  before(http.Agent.prototype, 'addRequest', (_, request) => {
    if (!sources.has(request)) sources.set(request, source());
  });
  before(http.ClientRequest.prototype, 'onSocket', (request, socket) => {
    if (request.method !== 'CONNECT') noteOnceConnected(socket, sources.get(request));
  });

  // fetch is undici. The export keeps the channels from being collected.
  exports.channels = Object.entries({
    'undici:request:create': ({ request }) => sources.set(request, source()),
    'undici:client:sendHeaders': ({ request, socket }) => request.method === 'CONNECT' || note(socket, sources.get(request)),
  }).map(([name, observer]) => {
    const channel = channels.channel(name);
    channel.subscribe(quietly(observer));
    return channel;
  });
})();
