// Preloaded into retrydrill's workers, because Node's HTTP clients ignore the proxy variables.
// It changes only where a socket connects to, so errors, timeouts and keep-alive stay the client's own.
'use strict';
const channels = require('diagnostics_channel');
const http = require('http');
const net = require('net');

// Taken now: the program may change its environment.
const proxy = new URL(process.env.HTTPS_PROXY || 'none:');
const exempt = (process.env.NO_PROXY || '').toLowerCase().split(/[\s,]+/).filter(Boolean).map((name) => name.replace(/^\*?\./, ''));

function isDirect(host) {
  return /^(localhost|127\.[\d.]+|0\.0\.0\.0|::1?)$/.test(host) ||
    exempt.some((name) => name === '*' || host === name || host.endsWith('.' + name));
}

// forHttp is set while an HTTP client opens a connection. Other protocols, such as a database's, are left alone.
let forHttp = false;

const createSocket = http.Agent.prototype.createSocket;
http.Agent.prototype.createSocket = function (...args) {
  forHttp = true;
  try {
    return createSocket.apply(this, args);
  } finally {
    forHttp = false;
  }
};

// fetch is undici, which says so just before it connects. The export keeps the channel from being collected.
exports.channel = channels.channel('undici:client:beforeConnect');
exports.channel.subscribe(() => {
  forHttp = true;
  queueMicrotask(() => { forHttp = false; });
});

// tunnel sends a CONNECT ahead of the client's own bytes, and hides the consent. A refusal becomes the client's response.
function tunnel(socket, host, port) {
  const consent = 'HTTP/1.1 200 OK\r\n\r\n';
  const authority = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  socket.write(`CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n\r\n`);
  socket.push = (chunk) => {
    delete socket.push;
    const consents = chunk && chunk.toString('latin1', 0, consent.length) === consent; // it comes in one piece
    return socket.push(consents ? chunk.subarray(consent.length) : chunk);
  };
}

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [options, listener] = Array.isArray(args[0]) ? args[0] : args; // net.connect passes them as one array
  const { host, port, path } = Object(options);
  const isHttp = forHttp || [80, 443].includes(Number(port));
  forHttp = false;
  if (!proxy.port || !isHttp || path || typeof host !== 'string' || isDirect(host.toLowerCase() || 'localhost')) {
    return connect.apply(this, args);
  }
  connect.call(this, { ...options, host: proxy.hostname, port: proxy.port, family: 4 }, listener);
  if (this.encrypted) {
    this.setServername(host); // TLS starts at once, so the proxy takes the host from the handshake
  } else {
    tunnel(this, host, port);
  }
  return this;
};
