//go:build bench

package bench

import (
	"math/rand/v2"
	"testing"
	"time"
)

const (
	// warmUp rounds are not counted: they fill caches, and let Node's compiler do its work.
	warmUp = 100
	// breather lets whatever one command has set off, such as a write to disk, end before the next.
	breather = 10 * time.Millisecond
	patience = time.Minute
)

// contender is something that makes a light follow a door.
type contender struct {
	name string
	move func(open bool)
	// light gets each report of the light, with the time of its arrival.
	light chan sighting
	times []time.Duration
}

type sighting struct {
	on bool
	at time.Time
}

func newContender(name string) *contender {
	return &contender{name: name, light: make(chan sighting, 1024)}
}

func (c *contender) time(b *testing.B, open bool) time.Duration {
	time.Sleep(breather)
	gaveUp, began := time.After(patience), time.Now()
	c.move(open)
	for {
		select {
		case seen := <-c.light:
			if seen.on == open && seen.at.After(began) {
				return seen.at.Sub(began)
			}
		case <-gaveUp:
			b.Fatalf("the light of %s did not follow", c.name)
		}
	}
}

// race opens and closes each contender's door in turn, in an order that changes with each round.
func race(b *testing.B, rounds int, contenders ...*contender) {
	random := rand.New(rand.NewPCG(1, 0))
	for round := range warmUp + rounds {
		for _, i := range random.Perm(len(contenders)) {
			if took := contenders[i].time(b, round%2 == 0); round >= warmUp {
				contenders[i].times = append(contenders[i].times, took)
			}
		}
	}
}

// beside adds the rows of a race. The target is for the median.
func (c *contender) beside(peer *contender, measure string, t target) {
	compare(measure+", median", micros(median(c.times)), peer.name, micros(median(peer.times)), t)
	compare(measure+", p99", micros(percentile(c.times, 99)), peer.name, micros(percentile(peer.times, 99)), target{})
}
