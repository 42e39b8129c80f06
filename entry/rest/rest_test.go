package rest_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry"
	"github.com/fridge/fridge/entry/rest"
)

const (
	thermostats = "/apis/fridge.internal/v1/namespaces/default/thermostats"
	kitchen     = thermostats + "/kitchen"
)

type disk struct {
	records map[string][]byte
	broken  error
}

func (d *disk) Get(key string) ([]byte, bool) { return d.records[key], d.records[key] != nil }
func (d *disk) Put(key string, value []byte)  { d.records[key] = value }
func (d *disk) Delete(key string)             { delete(d.records, key) }
func (d *disk) Sync(context.Context) error    { return d.broken }

func (d *disk) Records(prefix string) map[string][]byte {
	found := maps.Clone(d.records)
	maps.DeleteFunc(found, func(key string, _ []byte) bool { return !strings.HasPrefix(key, prefix) })
	return found
}

// fixture serves Events, and Thermostats with one named kitchen.
type fixture struct {
	*rest.Handler
	t    *testing.T
	disk *disk
}

func start(t *testing.T) *fixture {
	f := &fixture{t: t, disk: &disk{records: map[string][]byte{}}}
	f.restart()
	f.expect("POST "+thermostats, thermostat(`"name":"kitchen"`, `"setpoint":4`), 201)
	return f
}

func (f *fixture) restart(more ...entry.Kind) {
	e := entry.New(entry.Options{Disk: f.disk})
	var err error
	for _, kind := range append(more, entry.Kind{Resource: api.Events.Resource},
		entry.Kind{Resource: api.Thermostats.Resource, Keep: func(api.Object) entry.Keep { return entry.KeepSpec }}) {
		err = errors.Join(err, e.Register(kind))
	}
	handler, failed := rest.New(e, rest.Options{Log: slog.New(slog.DiscardHandler)})
	if f.Handler = handler; err != nil || failed != nil {
		f.t.Fatal(err, failed)
	}
}

func thermostat(metadata, spec string) string {
	return `{"apiVersion":"fridge.internal/v1","kind":"Thermostat","metadata":{` + metadata + `},"spec":{` + spec + `}}`
}

// expect sends "METHOD PATH [HEADER=VALUE]", and checks the code and that the warnings and
// the body hold each text, or lack one that starts with "!".
func (f *fixture) expect(line, body string, code int, texts ...string) {
	f.t.Helper()
	words := strings.Fields(line)
	r, w := httptest.NewRequest(words[0], words[1], strings.NewReader(body)), httptest.NewRecorder()
	if r.Method == http.MethodPatch {
		r.Header.Set("Content-Type", "application/merge-patch+json")
	}
	for _, header := range words[2:] {
		name, value, _ := strings.Cut(header, "=")
		r.Header.Set(name, value)
	}
	f.ServeHTTP(w, r)
	got := strings.ReplaceAll(fmt.Sprint(w.Header()["Warning"], w.Body), `\"`, `"`)
	if w.Code != code {
		f.t.Errorf("%s %.100s: got %d, want %d: %.600s", line, body, w.Code, code, got)
	}
	for _, text := range texts {
		if sought, lack := strings.CutPrefix(text, "!"); strings.Contains(got, sought) == lack {
			f.t.Errorf("%s %.100s: want %s in %.600s", line, body, text, got)
		}
	}
}

func TestBadRequestsAreExplainedAndChangeNothing(t *testing.T) {
	const jsonPatch = " Content-Type=application/json-patch+json"
	doubling := `[{"op":"add","path":"/x","value":["` + strings.Repeat("x", 1000) + `"]}` + strings.Repeat(`,{"op":"copy","from":"/x","path":"/x/-"}`, 40) + `]`
	f := start(t)
	for _, c := range []struct {
		line, body string
		code       int
		text       string
	}{
		{"PATCH " + kitchen, `{"spec":{"setpoint":126}}`, 422, "spec.setpoint: Invalid value: 126: should be less than or equal to 125"},
		{"PATCH " + kitchen, `{"spec":{"differential":0}}`, 422, "greater than or equal to 0.1"},
		{"PATCH " + kitchen, `{"spec":{"setpoint":1e999}}`, 400, "1e999"},
		{"PATCH " + kitchen, `{"spec":{"setpoint":null}}`, 422, "spec.setpoint: Required value"},
		{"PATCH " + kitchen, `{"spec":{"mode":"cool"}}`, 422, `supported values: "Cool"`},
		{"PATCH " + kitchen, `{"metadata":{"labels":{"a b":"c"}}}`, 422, "metadata.labels"},
		{"PATCH " + kitchen, `{"metadata":{"labels":{"a":1}}}`, 400, "labels"},
		{"PATCH " + kitchen, `{"metadata":{"finalizers":["example.com/x"]}}`, 422, "finalizers are not supported"},
		{"PATCH " + kitchen, `{"metadata":{"resourceVersion":"1"},"spec":{"setpoint":1}}`, 409, "has been modified"},
		{"PATCH " + kitchen, `{"metadata":{"uid":"other"},"spec":{"setpoint":1}}`, 409, "replaced"},
		{"PATCH " + kitchen, `{"kind":"Door"}`, 422, "must be Thermostat"},
		{"PATCH " + kitchen, `null`, 400, "must be a JSON object"},
		{"PATCH " + kitchen, ``, 400, "must be a JSON object"},
		{"PATCH " + kitchen, `{"x":"` + strings.Repeat("x", 1<<20) + `"}`, 413, "1 MiB"},
		{"PATCH " + kitchen, strings.Repeat(`{"x":`, 101) + "1" + strings.Repeat("}", 101), 400, "nested more than 100"},
		{"PATCH " + kitchen, `{"x":[` + strings.Repeat("{},", 30_000) + `1]}`, 413, "values"},
		{"PATCH " + kitchen + "?fieldValidation=Strict", `{"spec":{"setpoint":1,"x":1}}`, 422, `unknown field "spec.x"`},
		{"PATCH " + kitchen + "?dryRun=true", `{"spec":{"setpoint":1}}`, 422, "can only be All"},
		{"PATCH " + kitchen + "?dryRun=All;x", `{"spec":{"setpoint":1}}`, 400, "query"},
		{"PATCH " + kitchen + " Content-Type=application/x-www-form-urlencoded", `{}`, 415, "application/merge-patch+json"},
		{"PATCH " + kitchen + jsonPatch, doubling, 422, "copy"},
		{"PATCH " + kitchen + jsonPatch, `[{"op":"replace","path":"","value":null}]`, 400, "apiVersion"},
		{"PATCH " + kitchen + jsonPatch, `[{"op":"test","path":"/spec/setpoint","value":5}]`, 422, "cannot be applied"},
		{"PUT " + kitchen, thermostat(`"name":"kitchen"`, `"setpoint":1`), 422, "metadata.resourceVersion"},
		{"PUT " + kitchen, thermostat(`"name":"cellar"`, `"setpoint":1`), 400, "the path says"},
		{"PUT " + thermostats, `{}`, 405, "not allowed"},
		{"POST " + thermostats, `[]`, 400, "not a Thermostat"},
		{"POST " + thermostats, `null`, 400, "must have apiVersion"},
		{"POST " + thermostats, thermostat(``, `"setpoint":1`), 422, "name or generateName is required"},
		{"POST " + thermostats, thermostat(`"name":"b","resourceVersion":"2"`, `"setpoint":1`), 400, "must not be set"},
		{"POST " + thermostats, thermostat(`"name":"b","namespace":"cafe"`, `"setpoint":1`), 400, "the path says"},
		{"POST " + thermostats + "?fieldValidation=Strict", thermostat(`"name":"b"`, `"setpoint":1,"setpoint":2`), 400, `duplicate field "spec.setpoint"`},
		{"POST " + strings.Replace(thermostats, "default", "cafe", 1), thermostat(`"name":"b"`, `"setpoint":1`), 404, `namespaces "cafe" not found`},
		{"DELETE " + kitchen, `{"orphanDependents":true}`, 400, "Orphan"},
		{"DELETE " + kitchen, `{"dryRun":`, 400, "DeleteOptions"},
		{"DELETE " + kitchen, `{"dryRun":["All"]}`, 200, "Success"},
		{"DELETE " + kitchen + "/status", ``, 405, "not allowed"},
		{"DELETE " + thermostats + "?labelSelector=other", ``, 200, `"items":[]`},
		{"GET " + thermostats + "?resourceVersion=x", ``, 400, "resourceVersion"},
		{"GET " + thermostats + "?resourceVersion=1&resourceVersionMatch=Exact", ``, 410, "only the present"},
		{"GET " + thermostats + "?watch=1&timeoutSeconds=-1", ``, 400, "timeoutSeconds"},
		{"GET " + thermostats + "?watch=1&sendInitialEvents=true", ``, 422, "NotOlderThan"},
		{"GET " + kitchen + " Accept=application/vnd.kubernetes.protobuf", ``, 406, "application/json"},
		{"GET /apis/fridge.internal/v2/thermostats", ``, 404, "could not find"},
		{"POST /apis", ``, 405, "only be read"},
	} {
		f.expect(c.line, c.body, c.code, c.text)
	}
	f.expect("GET "+thermostats, "", 200, `"metadata":{"resourceVersion":"2"}`)
}

func TestUnknownFieldsAreDroppedWithAWarning(t *testing.T) {
	start(t).expect("POST "+thermostats, thermostat(`"generateName":"spare-","mood":1`, `"setpoint":0,"Mode":"Heat"`), 201,
		`299 - "unknown field "metadata.mood"`, `unknown field "spec.Mode"`, `"name":"spare-`, `"spec":{"setpoint":0,"mode":"Cool","strategy":"Hysteresis"}`)
}

func TestAWriteStandsThoughTheDiskFails(t *testing.T) {
	f := start(t)
	f.disk.broken = errors.New("the card\nis full")
	f.expect("PATCH "+kitchen, `{"spec":{"setpoint":2}}`, 200, "not stored yet", "the card is full")
	f.expect("GET "+kitchen, "", 200, `"setpoint":2`, "!not stored")
	f.expect("PATCH "+kitchen+"/status", `{"status":{"reason":"never stored"}}`, 200, "!not stored yet")
	f.expect("DELETE "+kitchen, "", 200, "not stored yet")
}

func TestDiscoveryAndTheCoreGroup(t *testing.T) {
	f := start(t)
	f.expect("GET /version", "", 200, `"gitVersion":"v1.34.0+fridge-`)
	f.expect("GET /api", "", 200, `"versions":["v1"]`)
	f.expect("GET /api/v1/", "", 200, `"name":"events"`, "!events/status")
	f.expect("GET /apis/fridge.internal", "", 200, `"preferredVersion":{"groupVersion":"fridge.internal/v1"`)
	f.expect("GET /apis/fridge.internal/v1", "", 200, `"name":"thermostats/status"`, `"categories":["all"]`)
	f.expect("GET /openapi/v3", "", 200, "/openapi/v3/api/v1", "/openapi/v3/apis/fridge.internal/v1")
	f.expect("GET /openapi/v3/apis/fridge.internal/v1", "", 200, `"internal.fridge.v1.Thermostat":{`, "fieldValidation")
	f.expect("POST /api/v1/namespaces/default/events", `{"apiVersion":"v1","kind":"Event","metadata":{"name":"e"},"involvedObject":{"name":"kitchen"}}`, 201)
	f.expect("GET /api/v1/events?fieldSelector=involvedObject.name=kitchen Accept=application/vnd.kubernetes.protobuf,application/json", "", 200, `"name":"e"`)
	f.expect("GET /api/v1/events?fieldSelector=involvedObject.name=cellar", "", 200, `"items":[]`)
	f.expect("GET /api/v1/namespaces/cafe/events", "", 200, `"items":[]`)
	f.expect("GET "+kitchen+" Accept=application/json;as=Table;v=v1;g=meta.k8s.io", "", 200, `"cells":["kitchen","Cool",4,null,null,null,"Hysteresis"]`)
}
