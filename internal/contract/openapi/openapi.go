// Package openapi reads from an OpenAPI file what a contract can use: hosts, routes and the shapes of responses.
// It opens no file but the one that it is given, and no connection.
package openapi

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/retrydrill/retrydrill/internal/fields"
)

const maxSize = 32 << 20

var errTooLarge = errors.New("the file is larger than the limit of 32 MiB; keep only the paths that the target calls")

// API is what a file describes.
type API struct {
	Hosts []string
	// BasePath is that of the first server. It is empty for the root.
	BasePath string
	Routes   []Route
	Lost     []Lost
	// Digest changes with the file's meaning, but not with its layout.
	Digest []byte
}

// Lost is a route that is left out because of a reference that cannot be followed.
type Lost struct {
	// Method is empty if all the routes of the path are lost.
	Method, Path string
	// Why is a clause, such as `the reference "#/a" leads nowhere`.
	Why string
}

// Read reads a file of JSON or YAML. Errors do not name the file.
func Read(path string) (*API, error) {
	text, err := readText(path)
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, named.Err
	}
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

func readText(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; name a file of JSON or YAML")
	case info.Size() > maxSize:
		return nil, errTooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

// Parse is Read for text in memory.
func Parse(text []byte) (*API, error) {
	if len(text) > maxSize {
		return nil, errTooLarge
	}
	root, err := decode(text)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	digest := sha256.Sum256([]byte(fields.JSON(root)))
	// These give a fake nothing, so a mistake in them must not refuse the file.
	for _, unused := range []string{"info", "tags", "externalDocs", "webhooks", "security"} {
		delete(root, unused)
	}
	cutMappings(root)
	lost := cutBrokenReferences(root)
	doc, err := load(root)
	if err != nil {
		return nil, fmt.Errorf("it is not valid OpenAPI: %w", err)
	}
	servers, err := readServers(doc.Servers, []server{{}})
	if err != nil {
		return nil, err
	}
	api := &API{BasePath: servers[0].base, Digest: digest[:]}
	for _, l := range lost {
		l.Path = api.BasePath + l.Path
		api.Lost = append(api.Lost, l)
	}
	if err := api.addRoutes(doc.Paths, servers); err != nil {
		return nil, err
	}
	return api, nil
}

func checkVersion(root fields.Map) error {
	switch version := root.Text("openapi"); {
	case root.Has("swagger"):
		return errors.New("it is a Swagger 2 file; convert it to OpenAPI 3")
	case version == "":
		return errors.New("it has no `openapi` key with a version, so it is not an OpenAPI file")
	case version != "3" && !strings.HasPrefix(version, "3."):
		return fmt.Errorf("it is OpenAPI %s, and retrydrill reads OpenAPI 3", version)
	case len(root.Child("paths")) == 0:
		return errors.New("it has no `paths`, so it gives no routes")
	default:
		root["openapi"] = version // YAML reads 3.1 as a number
		return nil
	}
}

// load resolves the references. A new loader refuses any that leaves the document.
func load(root fields.Map) (doc *openapi3.T, err error) {
	text, err := json.Marshal(root)
	if err != nil {
		return nil, err
	}
	// The library does not check every part of a document before it uses it.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a part of it is empty or of the wrong kind (%v)", cause)
		}
	}()
	return openapi3.NewLoader().LoadFromData(text)
}
