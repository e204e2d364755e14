package job

import (
	"regexp"
	"testing"

	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/sim"
)

func TestAJobOfTwiceTheMemoryIsRefusedWithTheFigures(t *testing.T) {
	figures := regexp.MustCompile(`need about [\d.]+ .iB of memory, and [\d.]+ .iB is available`)
	available := memory.Available()
	if available == 0 {
		t.Skip("this system does not say how much memory is available")
	}
	err := claimMemory(sim.Forecast{Width: 16385, Height: 16385}, 2*available)
	if err == nil || !figures.MatchString(err.Error()) {
		t.Errorf("twice the memory gives %v", err)
	}
}
