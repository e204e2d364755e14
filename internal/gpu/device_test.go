package gpu_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
)

func open(t *testing.T, limits gpu.Limits) gpu.Device {
	testbed.NeedGL(t)
	device := testbed.Must(gpu.OpenWithin(limits))
	t.Cleanup(device.Close)
	return device
}

// whole returns new buffers of that many words each, as arrays.
func whole(device gpu.Device, words ...int) (arrays []gpu.Span) {
	for _, count := range words {
		arrays = append(arrays, gpu.Span{Buffer: device.NewBuffer(count), Words: count})
	}
	return arrays
}

func read(device gpu.Device, array gpu.Span) []int32 {
	words := make([]int32, array.First+array.Words)
	device.Read(array.Buffer, words)
	return words[array.First:]
}

func TestBandsVisitEachInvocationOnceAndKeepBatchesSmall(t *testing.T) {
	const batch = 2048
	device := open(t, gpu.Limits{Batch: batch})
	for _, weight := range []int{0, 9, 100} {
		kernel := &gpu.Kernel{
			Name: "visit", Weight: weight, Writes: []bool{true},
			Source: "void invocation(int x, int y) { add0(y * word(0) + x, 1); }",
		}
		for _, size := range [][2]int{{1, 1}, {70, 333}, {9001, 3}} {
			cells := size[0] * size[1]
			arrays := whole(device, cells, cells)
			device.Write(arrays[0].Buffer, slices.Repeat([]int32{6}, cells))
			device.Dispatch(kernel, size[0], size[1], &gpu.Call{Uniforms: []int32{int32(size[0])}, Arrays: arrays[:1]})
			device.Copy(arrays[1].Buffer, arrays[0].Buffer, cells)
			if visits := read(device, arrays[1]); device.Err() != nil || slices.Min(visits) != 7 || slices.Max(visits) != 7 {
				t.Fatalf("%v: from %d to %d visits, and %v", size, slices.Min(visits)-6, slices.Max(visits)-6, device.Err())
			}
		}
	}
	const bytes = 3 * 4 * (1 + 70*333 + 9001*3)
	if c := device.Counts(); c.HeaviestBatch > batch || c.Submissions < 10*bytes/8/batch || c.Dispatches != 9 ||
		c.Waits != 9 || c.Read != bytes || c.Written != bytes {
		t.Errorf("the counts are %+v", c)
	}
}

// everyUse has each way to use an array, at scattered places. Its last array is absent.
var everyUse = &gpu.Kernel{Name: "every use", Writes: []bool{false, true, true, true, true, true}, Source: `
	void invocation(int x, int y) {
		int at = read0(x);
		write1(3 * at + 1, x + read0(at) + read5(at) + int(has5));
		add2(at / 3 * 3, x);
		max3(at / 2 * 2, x);
		xor4(at / 4 * 4, x);
		write5(at, x);
	}`}

const uses = 1000

// useEveryWay takes 12 blocks of 3,500 bytes, and reports whether all five arrays are then right.
func useEveryWay(device gpu.Device) bool {
	order := make([]int32, uses)
	for x := range order {
		order[x] = int32(x * 377 % uses)
	}
	want := [][]int32{order, make([]int32, 3*uses), make([]int32, uses), make([]int32, uses), make([]int32, uses)}
	for x, at := range order {
		want[1][3*at+1] = int32(x) + order[at]
		want[2][at/3*3] += int32(x)
		want[3][at/2*2] = max(want[3][at/2*2], int32(x))
		want[4][at/4*4] ^= int32(x)
	}
	arrays := whole(device, uses, 3*uses, uses, uses, uses)
	device.Write(arrays[0].Buffer, order)
	device.Dispatch(everyUse, uses, 1, &gpu.Call{Arrays: append(arrays, gpu.Span{})})
	return slices.EqualFunc(arrays, want, func(array gpu.Span, words []int32) bool {
		return slices.Equal(read(device, array), words)
	})
}

func TestSplitBuffersActAsWholeOnes(t *testing.T) {
	for name, limits := range map[string]gpu.Limits{"whole": {}, "split": {BlockBytes: 3500}} {
		t.Run(name, func(t *testing.T) {
			if device := open(t, limits); !useEveryWay(device) || device.Err() != nil {
				t.Errorf("the results are wrong, and the error is %v", device.Err())
			}
		})
	}
}

// addTo adds a number to its first array, and leaves the sums in its second.
var addTo = &gpu.Kernel{
	Name: "add to", Writes: []bool{false, true}, Source: "void invocation(int x, int y) { write1(x, read0(x) + word(0)); }",
}

func TestOnlyThePartOfABufferThatACallReachesTakesBlocks(t *testing.T) {
	const plane = 1001 // words, so that no plane but the first is aligned
	device := open(t, gpu.Limits{BlockBytes: 6 * plane, Blocks: 2})
	buffer := device.NewBuffer(20 * plane)
	planes := func(n int) gpu.Span { return gpu.Span{Buffer: buffer, First: n * plane, Words: plane} }
	for n := range 19 {
		device.Dispatch(addTo, plane, 1, &gpu.Call{Uniforms: []int32{int32(n + 1)}, Arrays: []gpu.Span{planes(n), planes(n + 1)}})
	}
	if last := read(device, planes(19)); device.Err() != nil || slices.Min(last) != 19*20/2 || slices.Max(last) != 19*20/2 {
		t.Errorf("the sums are from %d to %d, and the error is %v", slices.Min(last), slices.Max(last), device.Err())
	}
}

func TestANewBufferIsBoundThoughItHasTheNameOfAFreedOne(t *testing.T) {
	device := open(t, gpu.Limits{})
	for round := range 3 {
		arrays := whole(device, 1, 1)
		device.Dispatch(addTo, 1, 1, &gpu.Call{Uniforms: []int32{7}, Arrays: arrays})
		if got := read(device, arrays[1])[0]; got != 7 {
			t.Errorf("round %d gives %d", round, got)
		}
		device.Free(arrays[0].Buffer, arrays[1].Buffer)
	}
}

func TestARepeatedDispatchAllocatesNothing(t *testing.T) {
	device := open(t, gpu.Limits{})
	call := &gpu.Call{Uniforms: []int32{0}, Arrays: whole(device, 1, 1)}
	if allocations := testing.AllocsPerRun(20, func() {
		call.Uniforms[0]++
		slices.Reverse(call.Arrays)
		device.Dispatch(addTo, 1, 1, call)
	}); allocations > 0 || device.Err() != nil {
		t.Errorf("it allocates %g times, and the error is %v", allocations, device.Err())
	}
}

func TestADeviceSaysWhichLimitItHasMet(t *testing.T) {
	for want, limits := range map[string]gpu.Limits{"8 storage blocks": {BlockBytes: 3500, Blocks: 8}, "out of memory": {Bytes: 20000}} {
		t.Run(want, func(t *testing.T) {
			device := open(t, limits)
			useEveryWay(device)
			if err := device.Err(); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, gpu.ErrTooLarge) != (limits.Blocks > 0) {
				t.Errorf("the error is %v", err)
			}
		})
	}
}
