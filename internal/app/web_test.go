package app

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fridge/fridge/internal/config"
)

func TestOnlyASimulationCanBeBroken(t *testing.T) {
	type reply struct {
		status int
		holds  string
	}
	absent := reply{404, "page not found"}
	for hardware, replies := range map[Hardware]map[string]reply{
		Real: {
			"GET /sim": absent, "PUT /sim/crashes/cooling": absent, "PUT /sim/faults/cellar/probe-unplugged": absent,
		},
		SimulatedRelays: {
			"PUT /sim/crashes/cooling":               {200, `"cooling":true`},
			"PUT /sim/faults/cellar/probe-unplugged": {404, "no fridge with simulated probes"},
		},
		Simulated: {
			"PUT /sim/faults/cellar/probe-unplugged":            {200, `{"kind":"probe-unplugged","part":"air"}`},
			"PUT /sim/faults/cellar/probe-unplugged?part=attic": {422, "it has air"},
			"PUT /sim/faults/cellar/gremlins":                   {422, "use one of probe-unplugged"},
			"PUT /sim/faults/attic/warm-groceries":              {404, "there is cellar"},
			"PUT /sim/crashes/nobody":                           {404, "cooling"},
			"DELETE /sim/crashes/cooling":                       {200, `"cooling":false`},
			"GET /sim/crashes/cooling":                          {405, ""},
		},
	} {
		// With no relays, it needs no pins.
		watched, err := config.Parse("fridge.yaml", []byte("fridges: [{name: cellar, probes: {air: {}}}]"))
		if err != nil {
			t.Fatal(err)
		}
		a, err := Start(Options{Config: watched, Hardware: hardware, W1Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		a.mux = http.NewServeMux()
		if err := a.routePage(); err != nil {
			t.Fatal(err)
		}
		for request, want := range replies {
			method, path, _ := strings.Cut(request, " ")
			got := httptest.NewRecorder()
			a.mux.ServeHTTP(got, httptest.NewRequest(method, path, nil))
			if got.Code != want.status || !strings.Contains(got.Body.String(), want.holds) {
				t.Errorf("hardware %d: %s: %d %s, want %v", hardware, request, got.Code, got.Body, want)
			}
		}
		if err := a.Stop(); err != nil {
			t.Error(err)
		}
	}
}
