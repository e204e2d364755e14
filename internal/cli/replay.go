package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// corrected is why a project from an earlier release replays to other detail.
const corrected = "this release corrects faults in the erosion"

// replay is how a take of a project comes to the terrain that the editor would export.
type replay struct {
	*input
	project *project.Project
	take    project.Take  // with the flags' changes
	stored  *sim.Snapshot // what the take's playhead should come to, or nil if that is not known

	built     *sim.Checkpoint // the take at the output size; nil unless it is built
	size      int             // of the output's longer side
	carriesOn bool            // whether the build passes through the playhead's terrain
}

func (in *input) openReplay() (*replay, error) {
	p, err := project.Read(in.path)
	if err != nil {
		return nil, err
	}
	which, err := findTake(p, in.takeName)
	if err != nil {
		return nil, err
	}
	in.spareProject(p)
	r := &replay{input: in, project: p, take: p.AllTakes()[which]}
	if which == p.Current {
		r.toEnd = r.toEnd || p.Built
		if p.Exact {
			r.stored = p.Terrain
		}
	}
	if err := r.revise(); err != nil {
		return nil, err
	}
	return r, r.fit()
}

// findTake returns an index of AllTakes: that of the current take if name is "".
func findTake(p *project.Project, name string) (int, error) {
	if name == "" {
		return p.Current, nil
	}
	var exact, alike []int
	var names []string
	for i, take := range p.AllTakes() {
		names = append(names, strconv.Quote(take.Name))
		if take.Name == name {
			exact = append(exact, i)
		} else if strings.EqualFold(take.Name, name) {
			alike = append(alike, i)
		}
	}
	if len(exact) == 0 {
		exact = alike
	}
	switch len(exact) {
	case 0:
		return 0, usagef("--take: there is no take or bookmark %q; use one of %s", name, strings.Join(names, ", "))
	case 1:
		return exact[0], nil
	}
	return 0, usagef("--take: %d takes and bookmarks are named %q; rename one in the editor", len(exact), name)
}

func foresee(c *sim.Checkpoint) (sim.Forecast, error) {
	return sim.Foresee(c.Recipe(), c.Source(), c.Masks()...)
}

// outputSize is the cells along the longer side of what a take is built to.
func outputSize(take project.Take) (int, error) {
	recipe, err := take.Moment.Recipe().With(recipes.SizeKey, take.Size)
	if err != nil {
		return 0, err
	}
	output, err := sim.Foresee(recipe, take.Moment.Source(), take.Moment.Masks()...)
	return max(output.Width, output.Height), err
}

// plan settles whether the take is built, and how.
func (r *replay) plan() error {
	moment := r.take.Moment
	preview, err := foresee(moment)
	if err == nil {
		r.size, err = outputSize(r.take)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	if !r.toEnd && r.size == max(preview.Width, preview.Height) {
		return nil
	}
	if r.built, err = moment.Resized(r.size); err != nil {
		return err
	}
	output, err := foresee(r.built)
	r.carriesOn = len(output.Levels) >= len(preview.Levels) && slices.Equal(output.Levels[:len(preview.Levels)], preview.Levels)
	return err
}

// start returns an engine at the beginning of the take, at the output size.
func (r *replay) start(options sim.Options) (*sim.Engine, error) {
	if err := r.plan(); err != nil {
		return nil, err
	}
	moment := cmp.Or(r.built, r.take.Moment)
	forecast, err := foresee(moment)
	if err == nil {
		err = makeRoom(forecast.Width, forecast.Height, forecast.Bytes(0)+document.StrokeBytes(moment, forecast))
	}
	if err != nil {
		return nil, err
	}
	if options.Backend == "" && r.project.Backend == "cpu" { // which gives its bits on any machine
		options.Backend = "cpu"
	}
	engine, err := sim.NewEngine(options)
	if err != nil {
		return nil, err
	}
	if err := engine.Restore(r.Context(), moment.At(0)); err != nil {
		engine.Close()
		return nil, err
	}
	note(r.Command, slices.Concat(r.remarks, engine.Notes())...)
	return engine, nil
}

// end is the progress at which the replay stops.
func (r *replay) end() float64 {
	if r.built != nil {
		return max(1, r.built.Timeline().End)
	}
	return r.take.Moment.Progress()
}

// complete takes an engine on the take to its result, and says where that may not be what the editor showed.
func (r *replay) complete(engine *sim.Engine, bar *bar) error {
	compared := false
	if r.built == nil || r.stored != nil && r.carriesOn && engine.Progress() == 0 {
		if err := r.reachPlayhead(engine); err != nil {
			return err
		}
		if err := r.compare(engine); err != nil {
			return err
		}
		compared = r.stored != nil
		if r.built != nil {
			if err := engine.Resize(r.size); err != nil {
				return err
			}
		}
	}
	if !compared && r.project.Outdated {
		note(r.Command, "the project is from an earlier release, and "+corrected+", so the result differs in detail from what that one gave")
	} else if made, now := r.project.Backend, engine.Report().Backend; !compared && made != "" && made != now {
		note(r.Command, fmt.Sprintf("the project was made on the %.8s back end and this is the %s, so the result may differ slightly from the editor's", made, now))
	}
	if r.built != nil {
		return bar.advance(engine, r.end())
	}
	if playhead := r.end(); playhead < max(1, r.take.Moment.Timeline().End) {
		note(r.Command, fmt.Sprintf("the playhead is at %.0f%%, short of the run's end, and the result is the terrain there; add --finish to run on", math.Floor(100*playhead)))
	}
	return nil
}

// reachPlayhead has a bar of its own, as a build goes on afterwards and a full bar cannot.
func (r *replay) reachPlayhead(engine *sim.Engine) error {
	bar := newBar(r.Command, engine.Fallback())
	defer bar.close()
	return bar.follow(engine, func(ctx context.Context) error { return engine.Restore(ctx, r.take.Moment) })
}

// compare says if an engine at the playhead has another terrain than the stored one.
func (r *replay) compare(engine *sim.Engine) error {
	if r.stored == nil {
		return nil
	}
	replayed, err := engine.Snapshot()
	if err != nil {
		return err
	}
	difference := project.Difference(r.stored, replayed)
	if difference == "" {
		return nil
	}
	cause := corrected
	if made := r.project.Backend; !r.project.Outdated && (made == "cpu" || made == "gpu") && made != engine.Report().Backend {
		cause = "it was made with --backend " + made
	}
	note(r.Command, fmt.Sprintf("the replay differs from the project's stored terrain %s, as %s; gully convert writes the stored one", difference, cause))
	return nil
}
