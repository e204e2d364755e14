// Package export writes snapshots out: heightmaps, pictures and timelapses.
package export

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// Heightmap writes a snapshot in the format that path's extension names. An integer format holds span,
// or the snapshot's own range if that is nil. The summary gives what another program needs to scale it.
func Heightmap(path string, snapshot *sim.Snapshot, span *heightmap.Range) (summary string, err error) {
	format, err := heightmap.FormatOf(path)
	if err != nil {
		return "", err
	}
	m, own := heightmap.Map(snapshot.Heightmap()), rangeOf(snapshot)
	if span == nil {
		span = &own
	}
	if err := heightmap.Write(path, m, *span); err != nil {
		return "", err
	}
	summary = fmt.Sprintf("%dx%d cells of %.6g m; ", m.Width, m.Height, m.CellSize)
	if !format.Integer {
		return summary + "heights in metres", nil
	}
	summary += fmt.Sprintf("height range %s m", span)
	if own.Union(*span) != *span {
		summary += fmt.Sprintf(", which cuts off some of the terrain's %s m", own)
	}
	return summary, nil
}

// CheckPictureName reports a name that Picture would refuse.
func CheckPictureName(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return fmt.Errorf("%s: pictures are written as PNG; end the name in .png", path)
	}
	return nil
}

// Picture writes a frame as a PNG.
func Picture(path string, frame *image.RGBA) error {
	if err := CheckPictureName(path); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return heightmap.EncodePicture(w, frame) })
}

func rangeOf(snapshot *sim.Snapshot) heightmap.Range {
	low, high := snapshot.Range()
	return heightmap.Range{Low: low, High: high}
}
