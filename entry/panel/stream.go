package panel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	maxStreams = 256
	// heartbeat lets a viewer tell a steady fridge from a lost connection.
	heartbeat = 10 * time.Second
	// writePatience is how long a viewer may leave a write unread before it is dropped.
	writePatience = 10 * time.Second
)

// stream sends server-sent events: each fridge's state at once, and again whenever it changes.
func (h *handler) stream(w http.ResponseWriter, r *http.Request, fridge string) {
	select {
	case h.streams <- struct{}{}:
		defer func() { <-h.streams }()
	default:
		w.Header().Set("Retry-After", "10")
		refuse(w, refusal{http.StatusTooManyRequests, fmt.Sprintf("%d streams of the state are open, which is the limit; close one first", maxStreams)})
		return
	}
	changed, cancel := h.panel.Subscribe(fridge)
	defer cancel()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	sent := map[string]State{}
	for events := "retry: 1000\n\n" + h.news(fridge, sent); events == "" || send(w, events) == nil; {
		select {
		case <-r.Context().Done():
			return
		case <-changed:
			events = h.news(fridge, sent)
		case <-beat.C:
			events = "event: heartbeat\ndata: {}\n\n" + h.news(fridge, sent)
		}
	}
}

// news returns an event for each state that differs from the one last sent.
func (h *handler) news(fridge string, sent map[string]State) (events string) {
	for _, state := range h.panel.States() {
		if (fridge == "" || state.Name == fridge) && !state.Same(sent[state.Name]) {
			if document, err := json.Marshal(state); err == nil {
				sent[state.Name] = state
				events += "data: " + string(document) + "\n\n"
			}
		}
	}
	return events
}

func send(w http.ResponseWriter, events string) error {
	control := http.NewResponseController(w)
	// The deadline is lifted afterwards, as HTTP/2 would end even an idle stream at it.
	_ = control.SetWriteDeadline(time.Now().Add(writePatience)) // not every writer has deadlines
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	if _, err := io.WriteString(w, events); err != nil {
		return err
	}
	return control.Flush()
}
