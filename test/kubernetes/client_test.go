package kubernetes

import (
	"testing"

	"github.com/fridge/fridge/entry/client"
	"github.com/fridge/fridge/internal/conformance"
	"github.com/fridge/fridge/test/internal/harness"
)

func TestClientAgainstKubernetes(t *testing.T) {
	cluster := harness.StartCluster(t)
	cluster.InstallCRDs()
	c, err := client.Dial(client.Remote{URL: cluster.URL, Token: cluster.Token, HTTPClient: cluster.HTTPClient})
	if err != nil {
		t.Fatal(err)
	}
	conformance.Run(t, c)
}
