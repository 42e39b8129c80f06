package alarm

import "time"

// trailLength is how far back a trail goes.
const trailLength = 15 * time.Minute

// trail is a probe's recent readings, oldest first.
type trail []sample

type sample struct {
	at      time.Duration
	celsius float64
}

func (t *trail) add(now time.Duration, celsius float64) {
	if n := len(*t); n > 0 && now-(*t)[n-1].at < tick/2 {
		return
	}
	for len(*t) > 0 && now-(*t)[0].at > trailLength {
		*t = (*t)[1:]
	}
	*t = append(*t, sample{now, celsius})
}

// moved is how far a reading has gone towards a side, from the farthest point since some time.
func (t *trail) moved(towards side, celsius float64, since time.Duration) (kelvin float64) {
	for _, earlier := range *t {
		if earlier.at >= since {
			kelvin = max(kelvin, towards.of(celsius-earlier.celsius))
		}
	}
	return kelvin
}
