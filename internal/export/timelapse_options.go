package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

const (
	DefaultFrames = 200
	// MaxFrames is the most that four digits can number.
	MaxFrames = 9999

	// DefaultRate is in frames a second. A GIF, which counts in hundredths of a second, holds it exactly.
	DefaultRate = 25
	maxRate     = 120
	maxGIFRate  = 50 // browsers slow a quicker one down
)

type TimelapseOptions struct {
	PictureOptions
	Turntable bool // the 3D camera goes round once, from the shot's bearing
	Count     int  // of the frames in a run
	Rate      int  // of the GIF and the MP4, in frames a second

	// Each of these may be "", but not all.
	Folder   string // for the numbered frames
	GIF, MP4 string

	Spare func(path string) bool // as in a Request
}

func CheckCount(count int) error {
	if count < 1 || count > MaxFrames {
		return fmt.Errorf("%d frames is out of range; use 1 to %d", count, MaxFrames)
	}
	return nil
}

// CheckRate reports frames a second that are out of range, which is narrower if there is to be a GIF.
func CheckRate(rate int, gif bool) error {
	switch {
	case rate < 1 || rate > maxRate:
		return fmt.Errorf("%d frames a second is out of range; use 1 to %d", rate, maxRate)
	case gif && rate > maxGIFRate:
		return fmt.Errorf("%d frames a second is too many for a GIF; use 1 to %d", rate, maxGIFRate)
	}
	return nil
}

// Check reports options that are invalid on any machine.
func (f TimelapseOptions) Check() error {
	switch {
	case f.Folder == "" && f.GIF == "" && f.MP4 == "":
		return errors.New("the timelapse has no output; name a folder, a GIF or an MP4")
	case f.Turntable && f.TopDown:
		return errors.New("a turntable needs the 3D view")
	}
	for _, m := range f.movies() {
		if !strings.EqualFold(filepath.Ext(m.path), "."+m.format) {
			return fmt.Errorf("%s: the movie is written as %s; end the name in .%s",
				m.path, strings.ToUpper(m.format), m.format)
		}
	}
	return cmp.Or(CheckCount(f.Count), CheckRate(f.Rate, f.GIF != ""), f.View.Check())
}

// Probe finds whether this machine can make the film, before any work is done.
func (f TimelapseOptions) Probe() error {
	if f.MP4 != "" {
		if _, err := FindFFmpeg(); err != nil {
			return err
		}
	}
	return f.PictureOptions.Probe()
}

// Files names all that a whole run writes.
func (f TimelapseOptions) Files() (paths []string) {
	for _, m := range f.movies() {
		paths = append(paths, m.path)
	}
	for number := 1; f.Folder != "" && number <= f.Count; number++ {
		paths = append(paths,
			filepath.Join(f.Folder, frameName(heightFrame, number)),
			filepath.Join(f.Folder, frameName(reliefFrame, number)))
	}
	return paths
}

const heightFrame, reliefFrame = "height", "relief"

func frameName(kind string, number int) string { return fmt.Sprintf("%s_%04d.png", kind, number) }

type movie struct{ path, format string }

func (f TimelapseOptions) movies() []movie {
	return slices.DeleteFunc([]movie{{f.GIF, "gif"}, {f.MP4, "mp4"}}, func(m movie) bool { return m.path == "" })
}

// frameOptions takes a frame's number, from 1. A turntable stops one step short of a whole turn, so that it loops.
func (f TimelapseOptions) frameOptions(number, count int) PictureOptions {
	if f.Turntable {
		f.Bearing = math.Mod(f.Bearing+360*float64(number-1)/float64(count), 360)
		f.Zoom = max(0.1, 0.9*f.Zoom) // leaves room for each corner as it comes near
	}
	return f.PictureOptions
}
