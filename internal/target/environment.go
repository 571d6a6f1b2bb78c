package target

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/source"
)

//go:embed sitecustomize.py
var sitecustomize []byte

// shared is the folder of the files that every worker of the run reads.
func (t *Target) shared() string { return filepath.Join(t.dir, "shared") }

// prepareEnvironment starts from nothing, so that live keys in the caller's shell stay out.
func (t *Target) prepareEnvironment() error {
	ca := filepath.Join(t.shared(), "ca.pem")
	err := errors.Join(
		os.WriteFile(ca, t.Authority.PEM(), 0o644),
		os.WriteFile(filepath.Join(t.shared(), "sitecustomize.py"), sitecustomize, 0o644),
		t.writeProxyFiles(),
		source.WriteHooks(t.shared()),
	)
	if err != nil {
		return fmt.Errorf("writing the run's files: %w", err)
	}
	noProxy := strings.Join(append([]string{"127.0.0.1,localhost,::1"}, t.config.Target.Reach...), ",")
	t.base = config.Variables{
		"NO_PROXY": noProxy, "no_proxy": noProxy, "NODE_USE_ENV_PROXY": "1",
		"SSL_CERT_FILE": ca, "CURL_CA_BUNDLE": ca, "REQUESTS_CA_BUNDLE": ca, "AWS_CA_BUNDLE": ca, "NODE_EXTRA_CA_CERTS": ca,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_CONFIG_FILE": os.DevNull,
		"AWS_ACCESS_KEY_ID": "retrydrill", "AWS_SECRET_ACCESS_KEY": "retrydrill",
		"AWS_REGION": "us-east-1", "AWS_DEFAULT_REGION": "us-east-1",
		"NO_GCE_CHECK": "true", "METADATA_SERVER_DETECTION": "none",
		"PYTHONUNBUFFERED": "1", // or a killed worker's log would be empty
	}
	if t.image == nil {
		t.inherit(config.Inherited())
	}
	t.inherit(t.config.Target.PassEnv)
	for _, name := range t.config.Target.PassEnv {
		t.secrets = append(t.secrets, os.Getenv(name))
	}
	for name, value := range t.config.Operation.Params {
		t.base[config.Variable("DRILL_PARAM", name)] = value
	}
	return nil
}

func (t *Target) inherit(names []string) {
	for _, name := range names {
		if value, set := os.LookupEnv(name); set {
			t.base[name] = value
		}
	}
}

// OperationVariables describes an operation to the target.
func OperationVariables(op history.Operation, p history.Params) config.Variables {
	return config.Variables{
		"DRILL_OP": op.ID, "DRILL_TENANT": op.Tenant, "DRILL_AMOUNT": strconv.Itoa(p.Amount),
		"DRILL_TEXT": p.Text, "DRILL_NAME": p.Name, "DRILL_EMAIL": p.Email, "DRILL_PHONE": p.Phone,
	}
}

// given returns what the harness sets for an action of this worker.
func (w *Worker) given(extra config.Variables) config.Variables {
	given := config.Variables{}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, layer := range []config.Variables{w.site.target.base, w.site.variables, w.own, w.site.sessions.of(extra).variables(), extra} {
		maps.Copy(given, layer)
	}
	return given
}

// variables lays the config's env over that.
func (w *Worker) variables(extra config.Variables) config.Variables {
	t, given := w.site.target, w.given(extra)
	all := maps.Clone(given)
	for name, value := range t.config.Target.Env {
		all[name] = given.Expand(value, nil)
	}
	// In a container this would hide the image's own PYTHONPATH.
	if t.image == nil || all["PYTHONPATH"] != "" {
		all["PYTHONPATH"] = strings.TrimSuffix(t.shared()+":"+all["PYTHONPATH"], ":")
	}
	if t.image == nil && w.Name != "" { // a container has other paths and ports, and a service, which has no name, may be one
		maps.Copy(all, w.site.Sources.Variables())
		all["NODE_OPTIONS"] = strings.TrimSpace(source.NodeOption(t.shared()) + " " + all["NODE_OPTIONS"])
	}
	t.leadToProxy(all)
	return all
}

func environment(v config.Variables) []string {
	entries := make([]string, 0, len(v))
	for name, value := range v {
		entries = append(entries, name+"="+value)
	}
	return entries
}
