package kernel

import (
	"image"
	"math/rand/v2"
	"reflect"
	"sync"
	"unsafe"

	"github.com/gully/gully/internal/gpu"
)

// Watched is set during Record. The generated code then shows each row to Watch.
var Watched bool

// Recording is what the kernels were called with.
type Recording struct {
	Samples []*Sample
	// Declined counts, by kernel, the rows that ran in plain Go though they were long enough for its assembly.
	Declined map[string]int
}

// sort is the calls of a kernel that take the same jumps, and so the same program on a device.
type sort struct {
	kernel         *Description
	onDevice       bool
	isRow, isShort bool
	switches       uint64 // a hash of which arrays are absent, and of the bools
}

// reservoir is an even choice from the calls of one sort.
type reservoir struct {
	calls     int
	places    []int // in Recording.Samples
	hasEffect bool  // whether one has been kept that changes something
	searched  int   // the first calls, among which that is looked for. After them the gaps grow
}

// Fewer calls are searched if each is more to copy.
const mostSearched, searchedPages = 32, 2048

var recorder struct {
	sync.Mutex
	Recording
	most       int
	random     *rand.Rand
	reservoirs map[sort]*reservoir
}

// Record runs a job, and samples each sort of call that it makes of each kernel, on the CPU or on an Emulator: one that
// changes something, and that many more at random. A job on one thread gives the same choice each time. No kernel may
// be running as it begins or ends.
func Record(most int, job func()) Recording {
	recorder.Recording = Recording{Declined: map[string]int{}}
	recorder.most = most
	recorder.random = rand.New(rand.NewPCG(1, 1))
	recorder.reservoirs = map[sort]*reservoir{}
	Watched = true
	defer func() {
		Watched = false
		recorder.Recording = Recording{}
	}()
	job()
	return recorder.Recording
}

// Watch is for the generated code. It keeps no pointer into the struct, which can therefore stay on its caller's stack.
func Watch[A any](name string, args *A, from, to, y int) {
	if from < to {
		Find(name).Describe().offer(unsafe.Pointer(args), image.Rect(from, y, to, y+1), nil)
	}
}

// Decline is for the generated code.
func Decline(name string) {
	recorder.Lock()
	defer recorder.Unlock()
	recorder.Declined[name]++
}

// offer samples a call, or passes it over. onDevice gives the memory of the arrays that have a span.
func (d *Description) offer(args unsafe.Pointer, area image.Rectangle, onDevice func(gpu.Span) []byte) {
	key := sort{d, onDevice != nil, area.Dy() == 1, area.Dx() < d.Lanes, d.switches(args)}
	recorder.Lock()
	defer recorder.Unlock()
	r := recorder.reservoirs[key]
	if r == nil {
		r = &reservoir{searched: 1}
		recorder.reservoirs[key] = r
	}
	r.calls++
	if !r.hasEffect && recorder.random.IntN(r.calls) < r.searched {
		s := d.sample(args, area, onDevice)
		r.searched = min(1+searchedPages/len(s.Pages), mostSearched)
		if s.HasEffect() {
			r.hasEffect = true
			recorder.Samples = append(recorder.Samples, s)
			return
		}
	}
	if len(r.places) < recorder.most {
		r.places = append(r.places, len(recorder.Samples))
		recorder.Samples = append(recorder.Samples, d.sample(args, area, onDevice))
	} else if i := recorder.random.IntN(r.calls); i < len(r.places) {
		recorder.Samples[r.places[i]] = d.sample(args, area, onDevice)
	}
}

func (d *Description) switches(args unsafe.Pointer) (hash uint64) {
	d.findRoutes()
	for _, routes := range [...][]route{d.arrays, d.uniforms} {
		for _, r := range routes {
			hash *= 3
			if kind := r.typ.Kind(); (kind == reflect.Slice || kind == reflect.Bool) && r.word(args) != 0 {
				hash++
			}
		}
	}
	return hash
}
