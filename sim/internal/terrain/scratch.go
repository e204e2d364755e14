package terrain

import (
	"slices"

	"github.com/gully/gully/internal/kernel"
)

// NewScratch returns an array of zeros that is laid out as the heights are, wherever the terrain is.
func NewScratch[T int32 | float32](t *Terrain) kernel.Array[T] {
	if t.Device != nil {
		return kernel.OnDevice[T](t.Device.NewBuffer(t.Len()), 0, t.Len())
	}
	return kernel.InMemory(NewArray[T](t.Len()))
}

// FreeScratch gives a device its memory back.
func FreeScratch[T any](t *Terrain, scratch kernel.Array[T]) {
	if t.Device != nil {
		t.Device.Free(scratch.Span.Buffer)
	}
}

// CopyScratch returns a copy of a scratch array in main memory.
func CopyScratch(t *Terrain, scratch kernel.Array[int32]) []int32 {
	if t.Device == nil {
		return slices.Clone(scratch.At)
	}
	words := make([]int32, t.Len())
	t.Download(scratch.Span.Buffer, words)
	return words
}

// FillScratch undoes CopyScratch.
func FillScratch(t *Terrain, scratch kernel.Array[int32], words []int32) {
	if t.Device != nil {
		t.Device.Write(scratch.Span.Buffer, words)
	} else {
		copy(scratch.At, words)
	}
}

// WrapScratch fills the rims of some scratch arrays from across the map, if its edges wrap. Otherwise they stay 0.
func WrapScratch(t *Terrain, arrays ...kernel.Array[int32]) {
	if t.Edges != Wrap {
		return
	}
	for _, scratch := range arrays {
		Run(t, wrapRimKernel, &rim{grid: &t.Grid, layer: scratch}, t.rimArea())
	}
}

//gully:kernel
func wrapRim(r *rim, i int) {
	x, y := r.grid.rimCell(i)
	r.layer.At[r.grid.Index(x, y)] = r.layer.At[r.grid.Index(r.grid.Fold(x, y))]
}
