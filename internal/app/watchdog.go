package app

import (
	"context"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

const (
	// agentStalled is three of the agent's rounds.
	agentStalled = 30 * time.Second
	// A fault that is back after every start would have restarts keep the compressor resting for
	// ever. So a cooling controller that keeps failing gets this long first, while the agent stands in.
	failingGrace = time.Hour
)

// feedWatchdog tells systemd that the service is up, and then that it is alive, for as long as that is so.
func (a *App) feedWatchdog(ctx context.Context) {
	a.notifySystemd(daemon.SdNotifyReady)
	limit, err := daemon.SdWatchdogEnabled(false)
	if err != nil || limit == 0 {
		return
	}
	started := time.Now()
	ticker := time.NewTicker(limit / 4)
	defer ticker.Stop()
	for {
		switch health := a.coolingHealth(); {
		case health.Hung, health.Failing != nil && time.Since(started) > failingGrace:
			a.Log.Error("the cooling controller makes no progress, so systemd will restart the service")
		case a.Agent.Idle() > time.Duration(a.Speed*float64(agentStalled)):
			a.Log.Error("the hardware agent makes no progress, so systemd will restart the service")
		default:
			a.notifySystemd(daemon.SdNotifyWatchdog)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (a *App) notifySystemd(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		a.Log.Warn("cannot reach systemd", "cause", err)
	}
}
