// Package kubernetes tests the built program with Kubernetes' own clients, and against its API server.
package kubernetes

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fridge/fridge/test/internal/harness"
)

const (
	builtins    = "/apis/fridge.internal/v1/namespaces/default/"
	definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	cheeses     = "/apis/example.com/v1/namespaces/default/cheeses"
	mergePatch  = "application/merge-patch+json"
)

type object = map[string]any

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server is a fridge or a real API server.
type server struct {
	url, token string
	client     *http.Client
}

// startFridge starts a simulated fridge that also serves the kinds in testdata.
func startFridge(t *testing.T) (*harness.Fridge, server) {
	fridge := harness.StartFridge(t, "--sim", "--mqtt", "off")
	s := server{url: fridge.URL, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}}
	for _, file := range []string{"testdata/cheeses.yaml", "testdata/shelves.yaml"} {
		text, err := os.ReadFile(file)
		check(t, err)
		text, err = yaml.YAMLToJSON(text)
		check(t, err)
		s.must(t, http.MethodPost, definitions, string(text))
	}
	return fridge, s
}

type request struct{ method, path, media, accept, body string }

func (s server) open(t testing.TB, r request) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(t.Context(), r.method, s.url+r.path, strings.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	if r.media == "" && r.method == http.MethodPatch {
		r.media = mergePatch
	} else if r.media == "" {
		r.media = "application/json"
	}
	sent.Header.Set("Content-Type", r.media)
	sent.Header.Set("Accept", r.accept)
	if s.token != "" {
		sent.Header.Set("Authorization", "Bearer "+s.token)
	}
	return s.client.Do(sent)
}

type answer struct {
	Code     int
	Warnings []string
	Body     object
}

// do may be called from any goroutine.
func (s server) do(t testing.TB, r request) answer {
	response, err := s.open(t, r)
	if err != nil {
		t.Error(err)
		return answer{}
	}
	defer func() { _ = response.Body.Close() }()
	got := answer{Code: response.StatusCode, Warnings: response.Header["Warning"]}
	text, err := io.ReadAll(response.Body)
	if err != nil || json.Unmarshal(text, &got.Body) != nil && got.Code != http.StatusNotFound {
		t.Errorf("%v: %v: %s", r, err, text)
	}
	return got
}

func (s server) must(t testing.TB, method, path, body string) object {
	t.Helper()
	got := s.do(t, request{method: method, path: path, body: body})
	if got.Code/100 != 2 {
		t.Fatalf("%s %s: %v", method, path, got)
	}
	return got.Body
}

// watch opens a watch, and returns a function that reads its events up to one about the object named "end".
func (s server) watch(t testing.TB, path string) (drain func() []object) {
	response, err := s.open(t, request{method: http.MethodGet, path: path + "&watch=true&timeoutSeconds=180"})
	check(t, err)
	done := make(chan []object, 1)
	go func() {
		defer func() { _ = response.Body.Close() }()
		var events []object
		for lines := json.NewDecoder(response.Body); ; {
			var event object
			if lines.Decode(&event) != nil {
				done <- append(events, object{"type": "cut short"})
				return
			}
			if at(event, "object", "metadata", "name") == "end" {
				done <- events
				return
			}
			events = append(events, event)
		}
	}()
	return func() []object { return <-done }
}

func at(value any, path ...string) any {
	for _, name := range path {
		members, _ := value.(object)
		value = members[name]
	}
	return value
}

func text(value any, path ...string) string {
	found, _ := at(value, path...).(string)
	return found
}

func cheese(name, labels, spec string) string {
	return `{"apiVersion":"example.com/v1","kind":"Cheese","metadata":{"name":"` + name + `","labels":{` + labels + `}},"spec":{` + spec + `}}`
}
