package target

import (
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/sandbox"
)

//go:embed proxy.cjs
var nodePreload []byte

const nodePreloadFile, trustStoreFile = "proxy.cjs", "ca.p12"

// writeProxyFiles writes what Node needs to find the proxy, and Java to trust it.
func (t *Target) writeProxyFiles() error {
	store, err := pkcs12.Passwordless.EncodeTrustStore(t.Authority.Roots(), "")
	if err != nil {
		return fmt.Errorf("making Java's trust store: %w", err)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(t.shared(), trustStoreFile), store, 0o644),
		os.WriteFile(filepath.Join(t.shared(), nodePreloadFile), nodePreload, 0o644),
	)
}

// leadToProxy has Node and Java follow the proxy variables, which they ignore. The config's own options come last, and so win.
func (t *Target) leadToProxy(all config.Variables) {
	proxy, err := url.Parse(all["HTTPS_PROXY"])
	if err != nil || proxy.Port() == "" {
		return
	}
	added := map[string]string{"JAVA_TOOL_OPTIONS": `-Djavax.net.ssl.trustStore="` + filepath.Join(t.shared(), trustStoreFile) + `"`}
	if t.Guard.Kind != sandbox.Namespaces || t.image != nil { // otherwise they reach the fakes by themselves
		added["NODE_OPTIONS"] = `--require "` + filepath.Join(t.shared(), nodePreloadFile) + `"`
		added["JAVA_TOOL_OPTIONS"] += " " + javaOptions(proxy, all["NO_PROXY"])
	}
	for name, options := range added {
		if own, set := all[name]; set || t.image == nil { // in a container this would hide the image's own
			all[name] = strings.TrimSpace(options + " " + own)
		}
	}
}

func javaOptions(proxy *url.URL, noProxy string) string {
	direct := []string{"localhost", "127.*", "[::1]"}
	for name := range strings.FieldsSeq(strings.ReplaceAll(noProxy, ",", " ")) {
		direct = append(direct, name, "*."+strings.TrimLeft(name, "*."))
	}
	return fmt.Sprintf(`-Dhttp.proxyHost=%[1]s -Dhttp.proxyPort=%[2]s -Dhttps.proxyHost=%[1]s -Dhttps.proxyPort=%[2]s `+
		`-Dhttp.nonProxyHosts=%[3]s`, proxy.Hostname(), proxy.Port(), strings.Join(direct, "|"))
}
