package project

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// use does with a file what the editor would, if it opens.
func use(t *testing.T, data []byte) {
	p, err := parse(data)
	if err != nil {
		return
	}
	if _, err := parse(encode(p)); err != nil {
		t.Errorf("it opens, but not once it is saved again: %v", err)
	}
	for _, take := range p.AllTakes() {
		take.Checkpoint.At(take.Checkpoint.Timeline().End / 2)
		take.Checkpoint.Restarted()
		_, _ = take.Checkpoint.Resized(40)
	}
	moment := p.Takes[p.Current].Checkpoint
	if forecast := testbed.Must(sim.Foresee(moment.Recipe(), moment.Source(), moment.Masks()...)); forecast.Width*forecast.Height > 1<<14 {
		return
	}
	ctx, stop := context.WithCancel(t.Context())
	defer time.AfterFunc(30*time.Millisecond, stop).Stop()
	if engine := newEngine(t); engine.Restore(ctx, moment) == nil {
		if _, err := sim.NewSnapshot(testbed.Must(engine.Snapshot()).Heightmap(), nil); err != nil {
			t.Errorf("it replays to no terrain: %v", err)
		}
	}
}

// FuzzRead changes a whole file, or one entry of a sound file, as few changes to the first get past its checksums.
func FuzzRead(f *testing.F) {
	good := encode(sample(f))
	f.Add("", good)
	f.Add("", good[:100])
	rezip(good, func(name string, content []byte) []byte {
		f.Add(name, content)
		return nil
	})
	f.Fuzz(func(t *testing.T, entry string, data []byte) {
		if entry != "" {
			data = rezip(good, func(name string, content []byte) []byte {
				if name == entry {
					return data
				}
				return content
			})
		}
		use(t, data)
	})
}

// FuzzValues puts odd values in the manifest and the logs of a file that has every key. They stay JSON, so the reader goes deeper.
// Each three bytes pick a place and a value.
func FuzzValues(f *testing.F) {
	good := golden("version1-full.gully")
	number := regexp.MustCompile(`(?:":\s?| = |\[|,)(-?[\d.e]+|true|false|"[\w./ ]*")[,}\]\n\\]`)
	odd := strings.Fields(`0 1 -1 2 3 9 15 16 17 0.5 0.999999999 1e-300 1e-9 1e6 1e30 -1e30 1e308 255 16385 16777215 2147483648 9223372036854775807
		true false null {} [] "" "auto" "none" "0" "1" "16385" "1e9" "spring" "erode" "lock" "cycle.enabled" "cycle.from_level" "scales.large"
		"logs/1.json" "grids/3.bin" "grids/4.bin" "recipes/2.toml" "gully.json"`)
	for i := range odd {
		f.Add([]byte{byte(i % 3), byte(37 * i), byte(i)})
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		passed := 0
		use(t, rezip(good, func(name string, content []byte) []byte {
			if !strings.HasSuffix(name, ".json") {
				return content
			}
			places := number.FindAllSubmatchIndex(content, -1)
			for i, place := range slices.Backward(places) {
				for pick := range slices.Chunk(picks[:min(len(picks)/3, 8)*3], 3) {
					if (int(pick[0])<<8|int(pick[1]))%1024 == passed+i {
						content = slices.Replace(content, place[2], place[3], []byte(odd[int(pick[2])%len(odd)])...)
						break
					}
				}
			}
			passed += len(places)
			return content
		}))
	})
}
