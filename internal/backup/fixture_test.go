package backup

import (
	"encoding/json"
	"math"
	"os"
	"testing"
	"time"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry/store"
	"github.com/fridge/fridge/internal/history"
)

// testdata/v1 was written by `fridge run --sim --config configs/fermenter.yaml` and `fridge backup`.
// Every later version must read it, so it is never made anew: a new format gets a folder of its own.

func checkFixture(t *testing.T, records map[string][]byte, log *history.Log, minutes int) {
	t.Helper()
	var thermostat api.Thermostat
	must(t, json.Unmarshal(records["objects/thermostats.fridge.internal/default/fermenter"], &thermostat))
	var meter history.Meter
	must(t, json.Unmarshal(records["checkpoints/meter/fermenter"], &meter))
	if want := (api.ThermostatSpec{Setpoint: 12.5, Mode: api.ModeAuto, Strategy: api.Predictive}); thermostat.Spec != want || meter.Starts != 1 || meter.KWh < 0.23 {
		t.Errorf("the settings are %+v, and the meter %+v", thermostat.Spec, meter)
	}

	var sum history.Summary
	var chosen history.Sample
	must(t, log.Load())
	must(t, log.Scan(0, math.MaxInt32, func(minute history.Minute, sample *history.Sample) error {
		if sum.Add(sample); minute.Time().Equal(time.Date(2026, 12, 25, 6, 58, 0, 0, time.UTC)) {
			chosen = *sample
		}
		return nil
	}))
	want := history.Sample{
		Probes: [4]history.Reading{1005, 2037, history.NoReading, history.NoReading}, Setpoint: 1250,
		Seconds: 60, Active: [4]uint8{history.Compressor: 60}, DeciWh: 11, Confirmed: true,
	}
	if sum.Minutes() != minutes || sum.Starts != 1 || sum.Openings != 1 || chosen != want {
		t.Errorf("%d minutes, %d starts, %d openings, and at 06:58 %+v", sum.Minutes(), sum.Starts, sum.Openings, chosen)
	}
}

func TestADataFolderOfFormat1OpensWhole(t *testing.T) {
	for _, without := range []string{"settings.copy", "settings.db"} { // so that neither covers for the other
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
		must(t, os.Remove(dir+"/"+without))
		records, simulated, err := store.Read(dir)
		if err != nil || !simulated || len(records) != 5 {
			t.Fatalf("without %s: %d records, simulated %v, %v", without, len(records), simulated, err)
		}
		checkFixture(t, records, history.NewLog(dir, "fermenter"), 210)
	}
}

func TestABackupOfFormat1RestoresWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/v1/backup.zip")
	must(t, err)
	b, err := read(file)
	must(t, err)
	d, restored := Device{Dir: t.TempDir(), Simulated: true, Now: time.Now}, &memory{}
	_, err = d.Restore(t.Context(), b, restored)
	must(t, err)
	checkFixture(t, restored.records, history.NewLog(d.Dir, "fermenter"), 208)
}
