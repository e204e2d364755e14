package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

// The manifest's figures were read with GDAL, OpenImageIO and NumPy.
func TestFilesFromOtherToolsMatchTheirManifestAndErode(t *testing.T) {
	table := csv.NewReader(bytes.NewReader(content(testbed.Data(t, "heightmaps/manifest.tsv"))))
	table.Comma, table.LazyQuotes = '\t', true
	number := func(text string) float64 { return testbed.Must(strconv.ParseFloat(text, 64)) }
	inDegrees := regexp.MustCompile(`about ([\d.]+) m E-W x ([\d.]+) m N-S`) // on a sphere
	for _, row := range testbed.Must(table.ReadAll())[1:] {
		t.Run(row[0], func(t *testing.T) {
			t.Parallel()
			path := "'" + testbed.Data(t, "heightmaps/"+row[0]) + "'"
			text, _ := gully(t, fmt.Sprintf("info %s --json --at %d,%d", path, int(number(row[1]))/4, int(number(row[2]))/3))
			var info map[string]any
			testbed.Must(0, json.Unmarshal([]byte(text), &info))
			for key, column := range map[string]int{"width": 1, "height": 2, "min": 4, "max": 5, "mean": 6, "value": 7, "nodata_cells": 8} {
				want := number(row[column])
				slack := 1e-7 * math.Abs(want)
				if strings.HasSuffix(row[0], ".jpg") && column > 3 && column < 8 {
					slack = 2 // levels, by which decoders differ
				}
				if got, ok := info[key].(float64); !ok || math.Abs(got-want) > slack {
					t.Errorf("%s is %v, want %v", key, info[key], want)
				}
			}
			want, slack := []string{row[3], row[3]}, 0.0
			if sides := inDegrees.FindStringSubmatch(row[13]); sides != nil {
				want, slack = sides[1:], 0.005
			}
			cell, _ := info["cell_m"].([]any)
			near := func(got any, want string) bool { return math.Abs(got.(float64)/number(want)-1) <= slack }
			if info["units"] != row[9] || (cell == nil) != (want[0] == "") || cell != nil && !slices.EqualFunc(cell, want, near) {
				t.Errorf("its units are %v and its cells %v, want %s and %v", info["units"], cell, row[9], want)
			}
			out := filepath.Join(t.TempDir(), "a.r32")
			gully(t, "erode "+path+" --size 48 --stage 'rainfall drops=500' --backend cpu -o '"+out+"'")
			if heights := values(out, ""); !(slices.Min(heights) > -100 && slices.Max(heights) < 9000) {
				t.Errorf("it erodes to %g to %g m", slices.Min(heights), slices.Max(heights))
			}
		})
	}
}

func TestRecipesAndProjectsKeepHowTheSourceIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	text := "ncols 20\nnrows 18\nxllcorner 9000\nyllcorner 0\ncellsize 10\n"
	for i := range 20 * 18 {
		text += fmt.Sprint(1000+i, " ")
	}
	create("Mön 1.ASC", []byte(text))
	create("r.toml", []byte("\ufeff[Source]\r\nFILE = 'Mön 1.ASC'\r\n\r\nCrop\t= '2,1,16x16'\r\nflip = 'Vertical'\r\nnodata = 1105\r\nheight_units = 'feet'\r\n"+testbed.Cycle))
	const flags = "'Mön 1.ASC' --crop 2,1,16x16 --flip vertical --nodata 1105 --height-units feet"
	_, log := gully(t, "convert "+flags+" -o want.r32")
	if got := values("want.r32", ""); len(got) != 256 || got[0] != float32(1322*0.3048) || !strings.Contains(log, "1 cell (") {
		t.Errorf("%d cells begin with %g: %s", len(got), got[0], log)
	}
	gully(t, "convert "+flags+" -o a.gully")
	for _, input := range []string{"r.toml", "a.gully"} {
		gully(t, "convert -o got.r32 "+input)
		if !bytes.Equal(content("got.r32"), content("want.r32")) {
			t.Errorf("%s gives another terrain", input)
		}
	}
	for _, line := range []string{"convert a.gully --flip both", "erode a.gully --set source.crop=none", "convert r.toml --flip sideways"} {
		if status, _, log := try(t.Context(), line+" -o no.r32"); status != statusUsage {
			t.Errorf("%s: status %d: %s", line, status, log)
		}
	}
}
