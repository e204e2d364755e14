package terrain

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/pool"
)

// words returns where the state keeps a field's array, which is nil until the field is needed.
// The fields that most kernels use have names of their own in State. Any other is in its map.
func (s *State) words(f *field.Field) *[]int32 {
	floats := func(values *[]float32) *[]int32 { return (*[]int32)(unsafe.Pointer(values)) }
	switch f {
	case field.Heights:
		return &s.Heights
	case field.Bedrock:
		return &s.Bedrock
	case field.Accounted:
		return &s.accounted
	case field.Runoff:
		return &s.Runoff
	case field.Anchor:
		return floats(&s.Anchor)
	case field.Water:
		return floats(&s.Water)
	case field.Wear:
		return floats(&s.wear)
	case field.Deposit:
		return floats(&s.deposit)
	case field.Flow:
		return floats(&s.Flow)
	}
	if words := s.others[f]; words != nil {
		return words
	}
	return new([]int32)
}

// Of returns where a field's buffer is kept, for a kernel that binds it or swaps it.
func (b *Buffers) Of(f *field.Field) *gpu.Buffer {
	switch f {
	case field.Heights:
		return &b.Heights
	case field.Bedrock:
		return &b.Bedrock
	case field.Accounted:
		return &b.accounted
	case field.Runoff:
		return &b.Runoff
	case field.Anchor:
		return &b.Anchor
	case field.Water:
		return &b.Water
	case field.Wear:
		return &b.wear
	case field.Deposit:
		return &b.deposit
	case field.Flow:
		return &b.Flow
	}
	if b.others == nil {
		b.others = map[*field.Field]*gpu.Buffer{}
	}
	if b.others[f] == nil {
		b.others[f] = new(gpu.Buffer)
	}
	return b.others[f]
}

// Has reports whether the state has a field's array in main memory.
func (s *State) Has(f *field.Field) bool { return *s.words(f) != nil }

// Floats returns the array of a field that is not Integer, laid out as the grid is, or nil.
func (s *State) Floats(f *field.Field) []float32 {
	return *(*[]float32)(unsafe.Pointer(s.words(f)))
}

// Need gives the terrain each field that it lacks, at 0.
func (t *Terrain) Need(fields ...*field.Field) {
	for _, f := range fields {
		if f.Storage == field.OnDemand && !t.Has(f) {
			t.add(f, t.Len())
		}
	}
}

func (t *Terrain) NeedAnchor(cells int) { t.add(field.Anchor, cells) }

func (t *Terrain) add(f *field.Field, cells int) {
	words := make([]int32, cells)
	*t.words(f) = words
	if !t.Has(f) { // it has no name of its own in State
		others := map[*field.Field]*[]int32{f: &words}
		maps.Copy(others, t.others)
		t.others = others
	}
	if t.Device != nil {
		*t.Buffers.Of(f) = t.Device.NewBuffer(cells)
	}
}

// Interpolated lists the state's fields that the next level gets by interpolation.
func (s *State) Interpolated() []*field.Field {
	return field.Where(func(f *field.Field) bool { return f.Refine == field.Interpolated && s.Has(f) })
}

// allocate makes the arrays of some fields side by side, as the runtime clears each on one thread.
func (s *State) allocate(workers *pool.Pool, fields ...*field.Field) {
	workers.Each(len(fields), func(_, i int) { *s.words(fields[i]) = NewArray[int32](s.Len()) })
}

func permanentFields() []*field.Field {
	return field.Where(func(f *field.Field) bool { return f.Storage == field.Always })
}

// refinedFields are allocated first, and remainingFields after the coarser level has been released.
func refinedFields() []*field.Field {
	return field.Where(func(f *field.Field) bool { return f.Storage == field.Always && f.Refine == field.WithGround })
}

func remainingFields() []*field.Field {
	return field.Where(func(f *field.Field) bool { return f.Storage == field.Always && f.Refine != field.WithGround })
}

// CellBytes returns the memory for each cell: of the fields that every terrain has, of those that a Refinement
// begins with, and of what it inherits for each coarse cell.
func CellBytes() (permanent, refining, inherited int64) {
	count := len(field.Where(func(f *field.Field) bool { return f.Refine == field.Inherited }))
	return 4 * int64(len(permanentFields())), 4 * int64(len(refinedFields())), 4 * int64(count)
}

// Bytes is the memory that the state keeps alive. Copies share some of it.
func (s *State) Bytes() int {
	words := len(s.heldMetres) + len(s.inheritedFlow) + len(s.inheritedDeposit) + len(s.Lakes.dryness)
	for _, f := range field.All {
		words += len(*s.words(f))
	}
	if m := s.Masks; m != nil {
		words += len(m.Levels) + len(m.lockMetres) + len(m.lockHeights) + len(m.leeway) + len(m.Shift) + len(m.Plain)
	}
	return 4 * words
}

// Clone returns a copy that shares nothing that changes.
func (s *State) Clone() *State {
	if s.owned != (owned{}) { // a copy owns nothing, so many goroutines may clone it
		s.owned = owned{}
	}
	c := *s
	c.others = maps.Clone(s.others)
	for f := range c.others {
		c.others[f] = new([]int32)
	}
	for _, f := range field.All {
		*c.words(f) = slices.Clone(*s.words(f))
	}
	return &c
}
