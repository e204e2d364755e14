package recipes

import (
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

var small = testbed.Must(sim.ParseRecipe([]byte(testbed.Cycle)))

func TestUngroupingAGroupThatIsOffSwitchesNothingOn(t *testing.T) {
	recipe := testbed.Must(small.With("cycle.enabled", "false"))
	recipe = testbed.Must(Ungroup.Apply(recipe, "cycle"))
	for _, stage := range Stages(recipe) {
		if stage.Group != "" || IsOn(recipe, stage) {
			t.Errorf("%s is on, or still in %q", stage.Name, stage.Group)
		}
	}
}
