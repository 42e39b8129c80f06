package config

import (
	"errors"
	"fmt"
	"time"
)

const maxWebhooks = 16

// webURL is never shown whole: with ntfy and most heartbeat services, the path is the password.
var webURL = scalar(
	func(_ place, text string) (string, error) { return ParseWebURL(text) },
	func(_ writer, address string) string { return Redact(address) })

// ParseWebURL checks the URL of a webhook, such as one read from a urlFile. The error never repeats it.
func ParseWebURL(text string) (string, error) {
	u, err := parseURL(text, "https", "http")
	if err != nil {
		return "", fmt.Errorf("the value %w", err)
	}
	if u.User != nil {
		return "", errors.New("the URL may not hold a user or a password, as they would end up in logs")
	}
	return u.String(), nil
}

// Admission is a webhook that sees each change of a setting before it is stored.
type Admission struct {
	Name string
	// Type is "validating" or "mutating".
	Type        string
	URL, CAFile string
	Timeout     time.Duration
	// FailurePolicy is "fail" or "ignore": what becomes of a change when the webhook does not answer.
	FailurePolicy string
}

func (a *Admission) keys() []key {
	return []key{
		field("name", &a.Name, anyText).required("give the webhook a name, which refusals will show"),
		field("type", &a.Type, choice(nil, "validating", "mutating")),
		field("url", &a.URL, webURL).required("give the webhook's URL"),
		field("caFile", &a.CAFile, filePath),
		field("timeout", &a.Timeout, duration(10*time.Millisecond, 30*time.Second)),
		field("failurePolicy", &a.FailurePolicy, choice(nil, "fail", "ignore")),
	}
}

func (a *Admission) defaults() {
	*a = Admission{Type: "validating", Timeout: 5 * time.Second, FailurePolicy: "fail"}
}

// Notify says where alarms go, besides MQTT.
type Notify struct {
	Webhooks []Webhook
	// Heartbeat is nil unless the file asks for one.
	Heartbeat *Heartbeat
}

func (n *Notify) keys() []key {
	return []key{
		field("webhooks", &n.Webhooks, list(section[Webhook](), maxWebhooks)),
		field("heartbeat", &n.Heartbeat, optional(section[Heartbeat]())),
	}
}

// Target is a URL that may be a secret, so log it only through Redact. Exactly one field is set.
type Target struct{ URL, URLFile string }

func (t *Target) keys() []key {
	return []key{field("url", &t.URL, webURL), field("urlFile", &t.URLFile, filePath)}
}

func (t *Target) check(at place) {
	at.exclusive("url", "urlFile")
	if *t == (Target{}) && at.sound() {
		at.fail("needs url, or urlFile with the name of a file that holds it")
	}
}

// Webhook is called when an alarm starts or ends.
type Webhook struct {
	Target
	// Format is "json" or "ntfy".
	Format string
	// TokenFile holds a bearer token.
	TokenFile string
}

func (w *Webhook) keys() []key {
	return append(w.Target.keys(),
		field("format", &w.Format, choice(nil, "json", "ntfy")),
		field("tokenFile", &w.TokenFile, filePath))
}

func (w *Webhook) defaults() { w.Format = "json" }

// Heartbeat is called while all is well.
type Heartbeat struct {
	Target
	Every time.Duration
}

func (h *Heartbeat) keys() []key {
	return append(h.Target.keys(), field("every", &h.Every, duration(time.Second, day)))
}

func (h *Heartbeat) defaults() { h.Every = 5 * time.Minute }
