package parity

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
)

var collected = sync.OnceValues(func() (Cases, []error) {
	if os.Getenv("GULLY_TEST_THOROUGH") != "" {
		return Collect(context.Background(), Workloads(), 12)
	}
	return Collect(context.Background(), Workloads(), 1)
})

// eachKernel gives a test the cases of each kernel, and fails it with the first error that it returns for each.
func eachKernel(t *testing.T, test func(Case) error) {
	cases, _ := collected()
	for _, k := range kernel.All() {
		d := k.Describe()
		for _, c := range cases.ByKernel[d.Name] {
			if err := test(c); err != nil {
				t.Errorf("%s: %v", d.Name, err)
				break
			}
		}
	}
}

func TestTheWorkloadsExerciseEveryKernel(t *testing.T) {
	cases, problems := collected()
	for _, err := range problems {
		t.Error(err)
	}
	var count, bytes int
	for _, k := range kernel.All() {
		d := k.Describe()
		if kernel.Find(d.Name) != k {
			t.Errorf("two kernels are named %s", d.Name)
		}
		fillsVectors := func(c Case) bool { return c.Area.Dx() >= d.Lanes && c.HasEffect() }
		switch own := cases.ByKernel[d.Name]; {
		case own == nil:
			t.Errorf("no workload calls %s; add one that does", d.Name)
		case !slices.ContainsFunc(own, fillsVectors):
			t.Errorf("%s changes nothing in its %d cases, or only in rows that are too short for vectors", d.Name, len(own))
		}
		for _, c := range cases.ByKernel[d.Name] {
			count++
			for _, page := range c.Pages {
				bytes += len(page)
			}
		}
	}
	t.Logf("%d kernels have %d cases, of %d MB", len(kernel.All()), count, bytes>>20)
}

// A driver compiles a shader without the code for an absent array, so the self-check must have each array both ways.
func TestTheSelfCheckDispatchesAllThatTheEngineDoes(t *testing.T) {
	cases, _ := collected()
	checked, needed := map[string]bool{}, map[string]string{}
	for name, own := range cases.ByKernel {
		for _, c := range own {
			if !c.OnDevice {
				continue
			}
			for array, isPresent := range c.Replay().Arrays() {
				use := name + map[bool]string{true: " with ", false: " without "}[isPresent] + array
				if c.Workload == selfCheckName {
					checked[use] = true
				} else {
					needed[use] = c.Workload
				}
			}
		}
	}
	if len(needed) == 0 {
		t.Fatal("no workload has used the emulator")
	}
	for _, use := range slices.Sorted(maps.Keys(needed)) {
		if !checked[use] {
			t.Errorf("the self-check never dispatches %s, as %q does; give it a trial", use, needed[use])
		}
	}
}

func TestNoCellDependsOnAnother(t *testing.T) {
	eachKernel(t, func(c Case) error { return c.Compare((*kernel.Replay).RunBackwards) })
}

func TestTheAssemblyGivesTheBitsOfTheGo(t *testing.T) {
	if !simd.On() {
		t.Skip("there are no vector instructions")
	}
	eachKernel(t, Case.CompareAssembly)
	cases, _ := collected()
	for name, rows := range cases.Declined {
		t.Errorf("%s declines %d rows that are long enough, as an array does not hold the whole row", name, rows)
	}
}

func TestTheShadersGiveTheBitsOfTheGo(t *testing.T) {
	testbed.NeedGL(t)
	collected() // before this thread has a context
	device := testbed.Must(gpu.Open())
	defer device.Close()
	eachKernel(t, func(c Case) error {
		err := c.CompareShader(device)
		if device.Err() != nil {
			t.Fatalf("%s: %v", c.Kernel, device.Err())
		}
		return err
	})
}
