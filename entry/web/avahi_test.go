package web

import (
	"encoding/xml"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/fridge/fridge/internal/config"
)

func TestAvahiAnnouncesWhereThePageIs(t *testing.T) {
	text, err := os.ReadFile("../../deploy/package/avahi.xml")
	if err != nil {
		t.Fatal(err)
	}
	var announced struct {
		Type   string `xml:"service>type"`
		Port   string `xml:"service>port"`
		Record string `xml:"service>txt-record"`
	}
	if err := xml.Unmarshal(text, &announced); err != nil {
		t.Fatal(err)
	}
	plain, err := config.Parse("fridge.yaml", []byte("fridges: [{name: cellar, probes: {air: {}}}]"))
	if err != nil {
		t.Fatal(err)
	}
	if announced.Type != "_http._tcp" || !strings.HasSuffix(plain.HTTP.Listen, ":"+announced.Port) {
		t.Errorf("%+v is announced, and the page is on %s", announced, plain.HTTP.Listen)
	}
	if path, found := strings.CutPrefix(announced.Record, "path="); !found || get("anonymous", path).Code != http.StatusOK {
		t.Errorf("there is no page at %s", announced.Record)
	}
}
