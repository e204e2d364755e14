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
		FoldScratch(t, scratch)
	}
}

// FoldScratch is CopyToRim for a scratch array, wherever it is.
func FoldScratch(t *Terrain, scratch kernel.Array[int32]) {
	if t.Device == nil {
		CopyToRim(&t.Grid, scratch.At)
	} else {
		t.CopyBufferToRim(scratch.Span.Buffer, 0)
	}
}
