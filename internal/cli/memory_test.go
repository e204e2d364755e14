package cli

import (
	"regexp"
	"testing"

	"github.com/gully/gully/internal/memory"
)

func TestAJobThatCannotFitIsRefusedBeforehand(t *testing.T) {
	figures := regexp.MustCompile(`need about [\d.]+ .iB of memory, and [\d.]+ .iB is available`)
	available := memory.Available()
	if available == 0 {
		t.Skip("this system does not say how much memory is available")
	}
	if available > 24<<30 {
		return // the largest export might fit
	}
	inScratch(t)
	gully(t, "erode --size 32 --edges wrap -o small.gully")
	for _, command := range []string{"erode --edges wrap", "erode small.gully", "convert small.gully"} {
		status, _, stderr := try(t.Context(), command+" --size 16384 --maps sediment,wear,deposit,flow,change,colour,splat --triangles 50000000 -o large.glb")
		if status != statusFailed || !figures.MatchString(stderr) {
			t.Errorf("%s ends with %d, and says %q", command, status, stderr)
		}
	}
}
