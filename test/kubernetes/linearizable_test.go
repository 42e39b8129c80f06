package kubernetes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

// state is what there is to know of an object. Its version is 0 while it does not exist.
type state struct {
	version uint64
	note    string
}

func stateOf(body any) state {
	version, _ := strconv.ParseUint(text(body, "metadata", "resourceVersion"), 10, 64)
	return state{version, text(body, "spec", "note")}
}

// operation is a request about one object, and outcome its answer. Each write has a note of its own.
type (
	operation struct {
		method, name, note string
		expected           uint64
	}
	outcome struct {
		code int
		state
	}
)

var register = porcupine.Model{
	Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
		byName := map[string][]porcupine.Operation{}
		for _, one := range history {
			name := one.Input.(operation).name
			byName[name] = append(byName[name], one)
		}
		for _, part := range byName {
			parts = append(parts, part)
		}
		return parts
	},
	Init: func() any { return state{} },
	Step: func(before, input, output any) (bool, any) {
		was, op, got := before.(state), input.(operation), output.(outcome)
		switch exists := was.version != 0; {
		case op.method == http.MethodPost && exists, op.method == http.MethodPut && exists && op.expected != was.version:
			return got.code == http.StatusConflict, was
		case op.method != http.MethodPost && !exists:
			return got.code == http.StatusNotFound, was
		case op.method == http.MethodGet:
			return got.code == http.StatusOK && got.state == was, was
		case op.method == http.MethodDelete:
			return got.code == http.StatusOK, state{}
		default:
			return got.code/100 == 2 && got.note == op.note && got.version > was.version, got.state
		}
	},
}

func TestConcurrentClientsAndWatchers(t *testing.T) {
	const clients, each = 8, 250
	_, s := startFridge(t)
	origin := text(s.must(t, http.MethodGet, cheeses, ""), "metadata", "resourceVersion")
	watchers := []func() []object{s.watch(t, cheeses+"?resourceVersion="+origin), s.watch(t, cheeses+"?resourceVersion="+origin), resumingWatch(t, s, origin)}

	histories, start := make([][]porcupine.Operation, clients), time.Now()
	var running sync.WaitGroup
	for id := range clients {
		running.Go(func() {
			d, seen := dice{rand.New(rand.NewPCG(uint64(id), 1))}, map[string]uint64{}
			for step := range each {
				op := operation{method: d.pick("GET", "GET", "POST", "POST", "PUT", "PUT", "PUT", "PATCH", "PATCH", "DELETE"), name: d.pick("a", "b", "c"), note: fmt.Sprint(id, "-", step)}
				op.expected = max(seen[op.name], 1)
				called := time.Since(start)
				got := s.do(t, op.request())
				result := outcome{got.Code, stateOf(got.Body)}
				histories[id] = append(histories[id], porcupine.Operation{ClientId: id, Input: op, Call: int64(called), Output: result, Return: int64(time.Since(start))})
				seen[op.name] = cmp.Or(result.version, seen[op.name])
			}
		})
	}
	running.Wait()
	s.must(t, http.MethodPost, cheeses, cheese("end", "", `"days":1`))
	history := slices.Concat(histories...)
	if verdict := porcupine.CheckOperationsTimeout(register, history, time.Minute); verdict != porcupine.Ok {
		t.Errorf("porcupine's verdict on the history is %s", verdict)
	}
	for _, drain := range watchers {
		checkEvents(t, history, drain())
	}

	// The model must be able to say no: here a read returns a state that no write made.
	i := slices.IndexFunc(history, func(one porcupine.Operation) bool {
		return one.Input.(operation).method == http.MethodGet && one.Output.(outcome).code == http.StatusOK
	})
	history[i].Output = outcome{http.StatusOK, state{1, "never written"}}
	if porcupine.CheckOperations(register, history) {
		t.Error("porcupine passed a false history")
	}
}

func (op operation) request() request {
	spec := fmt.Sprintf(`"days":1,"note":%q`, op.note)
	r := request{method: op.method, path: cheeses + "/" + op.name}
	switch op.method {
	case http.MethodPost:
		r.path, r.body = cheeses, cheese(op.name, "", spec)
	case http.MethodPut:
		r.body = fmt.Sprintf(`{"apiVersion":"example.com/v1","kind":"Cheese","metadata":{"name":%q,"resourceVersion":"%d"},"spec":{%s}}`, op.name, op.expected, spec)
	case http.MethodPatch:
		r.body = `{"spec":{` + spec + `}}`
	}
	return r
}

// checkEvents holds a watcher to exactly the writes that were acknowledged, in the order of their versions.
func checkEvents(t *testing.T, history []porcupine.Operation, events []object) {
	t.Helper()
	written, deletes := map[state]string{}, 0
	for _, one := range history {
		switch op, got := one.Input.(operation), one.Output.(outcome); {
		case got.code/100 != 2 || op.method == http.MethodGet:
		case op.method == http.MethodDelete:
			deletes++
		case op.method == http.MethodPost:
			written[got.state] = "ADDED"
		default:
			written[got.state] = "MODIFIED"
		}
	}
	t.Logf("%d operations made %d writes, and the watcher got %d events", len(history), len(written)+deletes, len(events))
	var last uint64
	notes := map[string]string{}
	for _, event := range events {
		got, name := stateOf(event["object"]), text(event, "object", "metadata", "name")
		switch happened := event["type"]; {
		case got.version <= last:
			t.Fatalf("after version %d came %v", last, event)
		case (happened == "ADDED") != (notes[name] == ""):
			t.Fatalf("%v does not follow from the note %q", event, notes[name])
		case happened == "DELETED" && got.note == notes[name]:
			deletes--
			delete(notes, name)
		case happened == written[got]:
			delete(written, got)
			notes[name] = got.note
		default:
			t.Fatalf("no write made %v", event)
		}
		last = got.version
	}
	if len(written) > 0 || deletes != 0 {
		t.Errorf("the watcher missed %d writes and %d deletes", len(written), deletes)
	}
}

// resumingWatch hangs up after every few events, and resumes from the last.
func resumingWatch(t *testing.T, s server, version string) (drain func() []object) {
	done := make(chan []object, 1)
	go func() {
		var events []object
		defer func() { done <- events }()
		for {
			response, err := s.open(t, request{method: http.MethodGet, path: cheeses + "?watch=true&timeoutSeconds=60&resourceVersion=" + version})
			if err != nil {
				return
			}
			lines, over := json.NewDecoder(response.Body), false
			for i := 0; i < 25 && !over; i++ {
				var event object
				if over = lines.Decode(&event) != nil || event["type"] == "ERROR" || text(event, "object", "metadata", "name") == "end"; !over {
					events, version = append(events, event), text(event, "object", "metadata", "resourceVersion")
				}
			}
			if _ = response.Body.Close(); over {
				return
			}
		}
	}()
	return func() []object { return <-done }
}
