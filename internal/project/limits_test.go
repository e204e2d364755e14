package project

import (
	"archive/zip"
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// claiming returns a project of that many equal takes. Its entries "log" and "grid" are empty, but claim those lengths.
func claiming(count int, take string, logBytes, gridBytes uint64) []byte {
	var data bytes.Buffer
	out := zip.NewWriter(&data)
	testbed.Must(fmt.Fprintf(testbed.Must(out.Create(manifestName)), `{"format": "gully-project", "version": 1, "takes": [%s]}`,
		strings.Join(slices.Repeat([]string{take}, count), ",")))
	for name, size := range map[string]uint64{"log": logBytes, "grid": gridBytes} {
		testbed.Must(out.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}))
	}
	check(out.Close())
	return data.Bytes()
}

func TestASmallFileCannotTakeMuchMemory(t *testing.T) {
	const take, withSource = `{"log": "log", "preview": 16}`, `{"log": "log", "preview": 16, "source": {"grid": "grid", "width": 4096, "height": 4096}}`
	many := sample(t)
	many.Takes[0].Checkpoint = withStages(t, 256)
	manyStages := edited(encode(many), manifestName, `"takes": \[`, `"takes": [`+strings.Repeat(`{"log": "logs/1.json", "size": "16", "preview": 16},`, 5000))
	for _, c := range []struct {
		data []byte
		want string
		most uint64 // MiB
	}{
		{claiming(1<<20, "{}", 0, 0), "10000 takes", 16},
		{claiming(1, take, 1<<63, 0), fmt.Sprint(limits.LogBytes>>20, " MiB of edits"), 1},
		{claiming(1, take, 200<<20, 0), "edits and stages in a file of this size", 1},
		{claiming(1000, take, 1<<20, 0), "edits and stages in a file of this size", 4},
		{claiming(1000, withSource, 1, 4<<24), "cells over all takes", 4},
		{claiming(1, withSource, 1, 4<<25), "not the size of 4096x4096", 1},
		{claiming(1, withSource, 0, 4<<24), "corrupt", 1},
		{manyStages, "edits and stages in a file of this size", 512},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := parse(c.data)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) || after.TotalAlloc-before.TotalAlloc > c.most<<20 {
			t.Errorf("it took %d MiB, and the error is %v; want %s", (after.TotalAlloc-before.TotalAlloc)>>20, err, c.want)
		}
	}
}

func withStages(t *testing.T, count int) *sim.Checkpoint {
	engine := newEngine(t)
	recipe := testbed.Must(sim.DefaultRecipe().WithStages(slices.Repeat([]string{"thermal"}, count)...))
	check(engine.Start(testbed.Must(recipe.With("terrain.size", "16")), nil))
	return engine.Moment()
}

func TestWhatWouldNotFitInMemoryIsRefused(t *testing.T) {
	const gib = 1 << 30
	large := cost{values: 3 * gib / valueBytes, largest: gib / valueBytes}
	if err := large.checkMemory(3 * gib); err == nil || !strings.Contains(err.Error(), "about 4.0 GiB of memory to open, and 3.0 GiB") {
		t.Errorf("the error is %v", err)
	}
	for _, available := range []int64{0, 4 * gib} {
		check(large.checkMemory(available))
	}
	if err := (cost{values: maxValues + 1}).check(gib); err == nil || !strings.Contains(err.Error(), "16 GiB of grids") {
		t.Errorf("the error is %v", err)
	}
}

// Takes that differ in one value each take the least room, and so are the hardest on the limits that go by the file's size.
func TestTheMostTakesOfAnyPresetAreWithinTheLimits(t *testing.T) {
	engine := newEngine(t)
	for _, name := range sim.Presets() {
		check(engine.Start(testbed.Must(testbed.Must(sim.Preset(name)).With("terrain.size", "16")), nil))
		log := engine.Moment().Log()
		one := cost{text: int64(len(log) + len(engine.Recipe().TOML()))}
		one.addStages(Take{Checkpoint: engine.Moment()})
		if err := (cost{text: maxTakes * one.text}).check(maxTakes * int64(len(testbed.Must(packBytes(log)).data))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWhatIsTooCostlyToOpenIsNotSaved(t *testing.T) {
	p := &Project{Takes: slices.Repeat([]Take{{Checkpoint: withStages(t, 256), Size: "auto", Preview: 16}}, 100)}
	if _, err := buildArchive(p); err == nil || !strings.Contains(err.Error(), "delete some takes") {
		t.Errorf("the error is %v", err)
	}
}
