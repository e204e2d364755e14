package sample

import (
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
)

func TestARowMovesNothingToTheHeap(t *testing.T) {
	if allocations := testing.AllocsPerRun(5, func() {
		var heights, out [3 * stride]int32
		var depths [3 * stride]float32
		stencilRow(&Planes{
			constants: &constants{rate: 1}, stride: stride,
			heights: kernel.InMemory(heights[:]), out: out[:], depths: depths[:],
		}, 1, 100, 1)
	}); allocations > 0 {
		t.Errorf("it allocates %v times", allocations)
	}
}

func TestASampleIsTheCallAsItWas(t *testing.T) {
	p := newPlanes(3)
	samples := kernel.Record(0, func() { gathersRow(p, 5, 70, 2) }).Samples
	after := kernel.Record(1, func() { gathersRow(p, 5, 70, 2) }).Samples
	if len(samples) != 1 || samples[0].Kernel != "sample.gathers" || samples[0].Area != image.Rect(5, 2, 70, 3) {
		t.Fatalf("the samples are %v", samples)
	}
	if len(after) != 1 || after[0].HasEffect() {
		t.Fatal("the same call changes something again")
	}
	err := samples[0].Replay().Compare(after[0].Replay())
	if err == nil || !strings.Contains(err.Error(), "in outFloats, 65 of 1024 values differ: number 261 ") {
		t.Errorf("the comparison says %v", err)
	}
}

// inPlace has each cell of stencil read what the one before has written.
func inPlace() *Planes {
	p := newPlanes(1)
	p.out = p.heights.At
	return p
}

func TestASampleShowsThatCellsDependOnEachOther(t *testing.T) {
	for p, depends := range map[*Planes]bool{newPlanes(1): false, inPlace(): true} {
		sample := kernel.Record(0, func() { stencilRow(p, 1, 100, 1) }).Samples[0]
		forwards, backwards := sample.Replay(), sample.Replay()
		forwards.RunPlain()
		backwards.RunBackwards()
		if err := backwards.Compare(forwards); (err != nil) != depends || (backwards.Digest() != forwards.Digest()) != depends {
			t.Errorf("the comparison says %v, where depending is %t", err, depends)
		}
	}
}

func TestARecordingCountsTheLongRowsThatAreDeclined(t *testing.T) {
	if !simd.On() {
		t.Skip("there are no vector instructions")
	}
	p := newPlanes(1)
	p.out = p.out[:55] // the cells after 50 do not reach it
	recording := kernel.Record(0, func() {
		branchesRow(p, 0, 50, 0)
		branchesRow(p, 0, 3, 0)
		branchesRow(p, 0, 60, 0)
	})
	if want := map[string]int{"sample.branches": 1}; !reflect.DeepEqual(recording.Declined, want) {
		t.Errorf("it counts %v", recording.Declined)
	}
}

func TestArraysThatOverlapDoSoOnADevice(t *testing.T) {
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		var device gpu.Device = kernel.NewEmulator("emulator")
		if backend == "gpu" {
			device = testbed.Must(gpu.Open())
		}
		defer device.Close()
		got, want := newPlanes(2), newPlanes(2)
		got.outSums, want.outSums = got.out[900:], want.out[900:]
		scattersKernel.Dispatch(device, got, image.Rect(0, 1, 64, 2))
		scattersKernel.Plain(want, 0, 64, 1)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("they differ: %v", device.Err())
		}
	})
}

func TestTheEmulatorRunsKernelsOnItsBuffers(t *testing.T) {
	device := kernel.NewEmulator("emulator")
	p, want := newPlanes(4), newPlanes(4)
	buffer := device.NewBuffer(cells + 5)
	device.WriteAt(buffer, 5, p.heights.At)
	p.heights = kernel.OnDevice[int32](buffer, 5, cells)
	wantTotal := stencilKernel.Merge(stencilKernel.Plain(want, 1, 99, 1), stencilKernel.Plain(want, 1, 99, 2))
	if total := stencilKernel.Measure(device, p, image.Rect(1, 1, 99, 3)); total != wantTotal || !reflect.DeepEqual(p.out, want.out) {
		t.Errorf("the total is %v, not %v, or the cells differ: %v", total, wantTotal, device.Err())
	}
	if stencilKernel.Dispatch(device, p, image.Rect(1, 7, 99, 8)); device.Err() == nil {
		t.Error("it reads beyond an array unnoticed")
	}
}
