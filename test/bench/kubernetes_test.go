//go:build bench

package bench

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

const (
	stackName = "Kubernetes stack"
	kitchen   = "fridges: [{name: kitchen, probes: {air: {}}, relays: {compressor: {pin: 5, activeLow: true}, light: {pin: 6, activeLow: true}}}]\n"
	light     = `{"apiVersion": "fridge.internal/v1", "kind": "Relay", "spec": {"energized": false},
		"metadata": {"name": "kitchen-light", "labels": {"fridge.internal/fridge": "kitchen", "fridge.internal/role": "light"}}}`
)

// stack is etcd, kube-apiserver and a lighting controller made with controller-runtime.
type stack struct {
	server
	pids []int
	// startTime leaves out installing the kinds, which a cluster does only once.
	startTime time.Duration
}

func startStack(b *testing.B) stack {
	began := time.Now()
	cluster := harness.StartCluster(b)
	s := stack{startTime: time.Since(began), server: byKubeconfig(b, cluster.Kubeconfig)}
	cluster.InstallCRDs()
	check(b, s.send(http.MethodPost, "doors", newDoor("kitchen")))
	check(b, s.send(http.MethodPost, "relays", light))

	began = time.Now()
	controller := harness.Start(b, []string{"KUBECONFIG=" + cluster.Kubeconfig}, peerProgram("lighting"))
	harness.Eventually(b, "the controller to be ready", func() bool { return strings.Contains(controller.Output(), "ready\n") })
	s.startTime += time.Since(began)
	s.pids = append(cluster.PIDs(), controller.PID())
	return s
}

// startWithHTTPS runs a fridge at real speed, and returns the way in that kubectl would take from another machine.
func startWithHTTPS(b *testing.B, settings string) (*harness.Fridge, server) {
	config := harness.WriteFile(b, "fridge.yaml", settings+"https: {listen: "+harness.FreeAddress(b)+"}")
	fridge := harness.StartFridge(b, "--sim", "--speed", "1", "--config", config)
	harness.Eventually(b, "HTTPS", func() bool { return strings.Contains(fridge.Output(), "serving HTTPS") })
	kubeconfig := succeed(b, nil, "kubeconfig", "--config", config, "--data-dir", fridge.DataDir)
	return fridge, byKubeconfig(b, harness.WriteFile(b, "kubeconfig", kubeconfig))
}

func succeed(b *testing.B, env []string, args ...string) string {
	outcome := harness.Run(b, env, harness.Binary(b), args...)
	if outcome.Status != 0 {
		b.Fatalf("fridge %v: %s", args, outcome.Stderr)
	}
	return outcome.Stdout
}

// BenchmarkPatch times a PATCH of the Door until a watch shows the Relay's new spec. Both sides have TLS and a token.
func BenchmarkPatch(b *testing.B) {
	_, secure := startWithHTTPS(b, kitchen)
	fridge, peer := overAPI("fridge", secure), overAPI(stackName, startStack(b).server)
	race(b, 1000, fridge, peer)
	fridge.beside(peer, "Door PATCH to Relay event", atMost(1.0/5))
}

func overAPI(name string, s server) *contender {
	c := newContender(name)
	c.move = s.moveDoor
	s.watch("relays?watch=true&fieldSelector=metadata.name=kitchen-light", func(event []byte) {
		c.light <- sighting{bytes.Contains(event, []byte(`"spec":{"energized":true}`)), time.Now()}
	})
	return c
}

// BenchmarkStart starts each side on an empty data folder, and weighs it after 20 door movements and a short rest.
func BenchmarkStart(b *testing.B) {
	var (
		ourTimes, theirTimes   []time.Duration
		ourMemory, theirMemory []float64
	)
	for range 3 {
		b.Run("fridge", func(b *testing.B) {
			began := time.Now()
			fridge := harness.StartFridge(b, "--sim", "--speed", "1")
			ourTimes, ourMemory = append(ourTimes, time.Since(began)), append(ourMemory, weighAfterUse(plainly(b, fridge), fridge.PID()))
		})
		b.Run("stack", func(b *testing.B) {
			s := startStack(b)
			theirTimes, theirMemory = append(theirTimes, s.startTime), append(theirMemory, weighAfterUse(s.server, s.pids...))
		})
	}
	if len(ourTimes) == 0 || len(theirTimes) == 0 {
		b.Fatal("both sides have to run")
	}
	compare("resident memory", megabytes(median(ourMemory)), stackName, megabytes(median(theirMemory)), atMost(1.0/10))
	compare("start to ready", millis(median(ourTimes)), stackName, millis(median(theirTimes)), atMost(1.0/20))
}

func weighAfterUse(s server, pids ...int) (total float64) {
	c := overAPI("the contender", s)
	for round := range 20 {
		c.time(s.b, round%2 == 0)
	}
	time.Sleep(3 * time.Second)
	for _, pid := range pids {
		total += harness.MemoryOf(s.b, pid).Resident()
	}
	return total
}
