package fleet_test

import (
	"maps"
	"testing"
	"testing/synctest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry/client"
)

func TestADeviceKnowsItsOwnWriteAfterAPowerCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const agreement = "checkpoints/fleet/thermostats/kitchen"
		j := join(t)
		stale, found := j.Disk.Get(agreement)
		if !found {
			t.Fatal("no agreement was stored")
		}
		j.Command("setpoint", "7")
		j.expect(7, 7, 0)
		j.leave()
		j.Disk.Put(agreement, stale)
		j.Command("setpoint", "6")
		j.connect()
		j.expect(6, 6, 0)
	})
}

func TestALabelThatLeavesTheConfigLeavesTheCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := join(t)
		edit(j, api.Fridges, "kitchen", func(f *api.Fridge) { f.Labels = map[string]string{"city": "oslo", "canary": "yes"} })
		j.leave()
		j.labels = map[string]string{"floor": "2"}
		j.connect()
		if got := there(j, api.Fridges, "kitchen").Labels; !maps.Equal(got, map[string]string{"floor": "2", "canary": "yes"}) {
			t.Errorf("the labels are %v", got)
		}
	})
}

func TestANewCardInheritsNeitherAnAlarmNorARun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := join(t)
		j.leave()
		_, err := j.admin.Create(t.Context(), api.Alarms.Resource, &api.Alarm{
			ObjectMeta: metav1.ObjectMeta{Name: "kitchen-too-warm"}, Spec: api.AlarmSpec{Fridge: "kitchen", Type: api.AlarmTooWarm},
		})
		j.must(err)
		profiles := client.For(j.admin, api.Profiles)
		_, err = profiles.Create(t.Context(), &api.Profile{ObjectMeta: metav1.ObjectMeta{Name: "chill"}, Spec: api.ProfileSpec{
			State: api.ProfileRunning, Steps: []api.ProfileStep{{Setpoint: 8, Hold: "1h"}, {Setpoint: 2}},
		}})
		j.must(err)
		_, err = profiles.ChangeStatus(t.Context(), api.Named("chill"), func(p *api.Profile) { p.Status.Step = 2 })
		j.must(err)

		j.connect()
		j.expect(4, 4, 0)
		if left, _, _ := j.remote.List(api.Alarms.Resource); len(left) > 0 {
			t.Error("the old card's alarm is still in the cluster")
		}
		if state := there(j, api.Profiles, "chill").Spec.State; state != api.ProfileStopped {
			t.Errorf("the cluster has the profile as %s", state)
		}
	})
}
