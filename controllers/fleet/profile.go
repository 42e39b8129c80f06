package fleet

import "github.com/fridge/fridge/api"

// incomingProfile leaves out the controls that nobody in the cluster touched, so that
// the device keeps its own, and editing a step there neither resumes nor restarts a run.
func incomingProfile(p pair[*api.Profile], agreed *agreement[api.ProfileSpec]) api.ProfileSpec {
	spec := p.cluster.Spec
	if !p.onDevice && p.cluster.Status.Step > 0 {
		// The run's progress is lost, with the Profile or the card, and step 1 is no place to go on from.
		spec.State = api.ProfileStopped
	}
	if !p.onDevice || agreed == nil || agreed.Refusal != "" {
		return spec
	}
	before := agreed.Cluster
	if spec.Fridge == before.Fridge {
		spec.Fridge = ""
	}
	if spec.State == before.State {
		spec.State = ""
	}
	if spec.Run == before.Run {
		spec.Run = 0
	}
	if spec.SkipTo == before.SkipTo {
		spec.SkipTo = 0
	}
	return spec
}

// otherControls reports whether the device has filled in or kept a control. Unless the cluster
// learns of that, it shows the wrong state, and a later change to the right one is no change.
func otherControls(inCluster, onDevice api.ProfileSpec) bool {
	return inCluster.Fridge != onDevice.Fridge || inCluster.State != onDevice.State || inCluster.Run != onDevice.Run || inCluster.SkipTo != onDevice.SkipTo
}
