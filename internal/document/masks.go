package document

import (
	"slices"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/sim"
)

func noneStale(string) bool { return false }

func (s *session) masksFor(recipe *sim.Recipe, source *sim.Heightmap, stale func(name string) bool) ([]sim.Mask, []string, error) {
	reread := slices.DeleteFunc(sim.MaskNames(), func(name string) bool { return !stale(name) })
	in, remarks, err := job.MaskFiles(s.maskFiles).Update(job.Input{Recipe: s.recipe, Source: s.source, Masks: s.masks}, job.Input{Recipe: recipe, Source: source}, reread...)
	return in.Masks, remarks, err
}
