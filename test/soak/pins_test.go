package soak

import (
	"regexp"
	"strings"
	"time"
)

const (
	minOn, minOff, changeover = 3 * time.Minute, 5 * time.Minute, 10 * time.Minute
	// slack is how late the log may stamp a line: half a second of real time. The simulated year needs none.
	slack = 30 * time.Second
)

var switched = regexp.MustCompile(`^\S+ (left|right): (compressor|heater) (on|off)$`)

type edge struct {
	at time.Duration
	on bool
}

// checkPins holds each switching in the log to the guard's rules, on the fridge's own clock.
func (s *soak) checkPins() {
	var (
		now, previous time.Duration
		starts        = map[string]int{}
		last          = map[string]edge{}
	)
	for i, line := range stampedLines(s.fridge.Output()) {
		if strings.Contains(line.text, " error: ") || strings.Contains(line.text, "panic") {
			s.Error("the log says:", line.text)
		}
		if i > 0 { // a stamp has no date, and may be a little behind the one before
			now += (line.stamp-previous+36*time.Hour)%(24*time.Hour) - 12*time.Hour
		}
		previous = line.stamp
		match := switched.FindStringSubmatch(line.text)
		if match == nil {
			continue
		}
		fridge, relay, on := match[1], match[2], match[3] == "on"
		before, other := last[fridge+relay], last[fridge+map[string]string{"compressor": "heater", "heater": "compressor"}[relay]]
		switch {
		case on == before.on:
			s.Errorf("%s: the log has missed a switching", line.text)
		case on && other.on:
			s.Errorf("%s: heat and cold together", line.text)
		case on && now-before.at < minOff-slack:
			s.Errorf("%s: after a rest of %v", line.text, now-before.at)
		case on && now-other.at < changeover-slack:
			s.Errorf("%s: after a changeover of %v", line.text, now-other.at)
		case !on && relay == "compressor" && now-before.at < minOn-slack:
			s.Errorf("%s: after a run of %v", line.text, now-before.at)
		}
		if last[fridge+relay] = (edge{now, on}); on {
			starts[relay]++
		}
	}
	if s.Logf("starts in %v on the fridge's clock: %v", now, starts); min(starts["compressor"], starts["heater"]) < int(now.Hours()/4) {
		s.Error("too little was switched for this to prove anything")
	}
}

type stampedLine struct {
	stamp time.Duration
	text  string
}

func stampedLines(log string) (lines []stampedLine) {
	midnight, _ := time.Parse(time.TimeOnly, "00:00:00")
	for text := range strings.SplitSeq(log, "\n") {
		first, _, _ := strings.Cut(text, " ")
		if stamp, err := time.Parse(time.TimeOnly, first); err == nil {
			lines = append(lines, stampedLine{stamp.Sub(midnight), text})
		}
	}
	return lines
}
