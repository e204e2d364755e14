package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/recipes"
)

// request leaves out the fields that its format has no use for. It has its path even after an error.
func (f *exportForm) request() (r export.Request, err error) {
	e := f.editor
	r = export.Request{Path: strings.TrimSpace(f.path.Text), For: f.engine(), Palette: e.viewport.view.Palette}
	if r.Path == "" {
		return r, errors.New("type a name for the file")
	}
	if os.IsPathSeparator(r.Path[len(r.Path)-1]) || strings.Trim(filepath.Base(r.Path), ".") == "" {
		return r, errors.New("that is a folder; add a file name")
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(r.Path, "~/") {
		r.Path = filepath.Join(home, r.Path[1:])
	} else if !filepath.IsAbs(r.Path) {
		r.Path = filepath.Join(cmp.Or(e.keeper.ExportFolder, e.files.folder), r.Path)
	}
	if filepath.Ext(r.Path) == "" {
		r.Path += f.listedExtension()
	}
	for i, box := range f.maps {
		if box.Checked {
			r.Maps = append(r.Maps, export.Maps[i])
		}
	}
	var spanErr, tilesErr, trianglesErr error
	if text := strings.TrimSpace(f.span.Text); text != "" && r.IsInteger() {
		r.Span, spanErr = export.ParseRange(text)
	}
	if text := strings.TrimSpace(f.tiles.Text); text != "" {
		r.Tiles, tilesErr = export.ParseTiles(text)
	}
	if text := strings.TrimSpace(f.triangles.Text); text != "" && r.IsMesh() {
		r.Triangles, trianglesErr = export.ParseTriangles(text)
	}
	return r, cmp.Or(r.Check(), spanErr, tilesErr, trianglesErr)
}

func parseSide(text string) (int, error) {
	size, rows, err := grid.ParseSize(text)
	if rows != 0 {
		return 0, errors.New("type the size as one number; the Terrain panel sets the shape")
	}
	return size, err
}

// plan also returns the size to build.
func (f *exportForm) plan() (plan *export.Plan, size int, err error) {
	request, err := f.request()
	size, sizeErr := parseSide(f.size.Text)
	if err := cmp.Or(err, sizeErr); err != nil {
		return nil, 0, err
	}
	state := f.editor.shown
	if size, err = request.Fit(state.ShapeAt(size), true); err != nil {
		return nil, 0, err
	}
	shape := state.ShapeAt(size)
	if err := grid.CheckSize(shape.Width, shape.Height); err != nil {
		return nil, 0, err
	}
	plan, err = request.Plan(shape)
	return plan, size, err
}

// check brings the rest of the form into line with what has been chosen.
func (f *exportForm) check() {
	request, _ := f.request()
	if title := formatTitles[extensionOf(request.Path)]; slices.Contains(f.format.Options, title) {
		f.format.Selected = title
	}
	f.format.Refresh()
	if extensionOf(request.Path) == "" { // the rows then go by the list
		request.Path = "a" + f.listedExtension()
	}
	setVisible(f.rows.span, request.IsInteger())
	setVisible(f.rows.triangles, request.IsMesh())
	setVisible(f.rows.metres, !request.IsInteger() && !request.IsMesh())
	if request.IsMesh() {
		f.rowsLabel.SetText("Triangles")
	} else {
		f.rowsLabel.SetText("Range")
	}
	plan, size, err := f.plan()
	if err == nil {
		f.inspect(plan.Path)
		err = f.disk.obstacle
	} else {
		f.disk.path, f.disk.obstacle = "", nil
	}
	state, verb := f.editor.shown, "Export"
	enable(f.accept, err == nil)
	if err != nil {
		f.complain(err)
		f.values.set(nil)
		return
	}

	ground := grid.Map(state.Snapshot.Heightmap())
	low, high := state.Snapshot.Range()
	measures := export.Terrain{Snapshot: state.Snapshot, Recipe: state.Recipe, Source: state.Moment.Source()}.Measures()
	measures.Cell *= float64(ground.Width) / float64(state.ShapeAt(size).Width)
	own := measures.Range
	values, remarks, colour := plan.Values(measures), plan.Remarks(measures), theme.ColorNamePlaceHolder
	if !state.ExportableAt(size) {
		verb, remarks = "Build and Export", append(remarks, "the terrain is built at that size first")
		if !recipes.CoarseToFine(state.Recipe) && size != max(ground.Width, ground.Height) {
			remarks = append(remarks, strings.TrimSuffix(sizeMatters, "."))
		}
		// The build has a range of its own.
		measures.Range = grid.Range{Low: low + 1, High: 2*high - low + 9}
		for i, other := range plan.Values(measures) {
			if other != values[i] {
				values[i].Text = ""
			}
		}
	} else if !state.Built && state.Playhead < 1 {
		colour = theme.ColorNameWarning
		remarks = append(remarks, "the run has not ended, so this is the terrain on the screen; run or build it first for all the erosion")
	}
	if plan.Span != nil && own.Union(*plan.Span) != *plan.Span {
		remarks = append(remarks, fmt.Sprintf("the range cuts off some of the terrain's %.6g to %.6g m", low, high))
	}
	about := "Writes " + plan.Layout()
	if plan.Path != strings.TrimSpace(f.path.Text) {
		about += " to " + filepath.Join(shortFolder(filepath.Dir(plan.Path)), filepath.Base(plan.Path))
	}
	if count := len(plan.Files()); count > 1 {
		about += fmt.Sprintf(", in %d files", count)
	}
	about += "."
	for _, remark := range remarks {
		about += " " + sentence(remark)
	}
	f.about.Set(about, colour)
	f.values.set(values)
	f.content.Refresh() // a longer list moves what is below it
	f.accept.SetText(verb)
}

func (f *exportForm) complain(err error) { f.about.Set(sentence(err.Error()), theme.ColorNameError) }

func (f *exportForm) remember(plan *export.Plan) {
	kept := f.editor.keeper
	kept.ExportFolder, kept.ExportFormat, kept.ExportFor = filepath.Dir(plan.Path), extensionOf(plan.Path), plan.For
	kept.ExportMaps, kept.ExportRange, kept.ExportTiles, kept.ExportTriangles = strings.Join(plan.Maps, " "), f.span.Text, f.tiles.Text, f.triangles.Text
}
