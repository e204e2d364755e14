package layout

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/layouttool"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/sim"
)

const (
	rowHeight  = 22
	searchFrom = 16 // objects
)

// List has a row for each object. Only those in sight are widgets.
type List struct {
	Content *fyne.Container
	Rows    *Rows

	tool     *layouttool.Tool
	search   *searchEntry
	room     *canvas.Rectangle
	all      []row
	shown    []row // those that the search has found
	selected string
}

type row struct {
	name, kind string
	isHidden   bool
}

// Rows leaves the keys to the window, where they act on the selected object.
type Rows struct{ widget.List }

func (*Rows) TypedKey(event *fyne.KeyEvent) { look.PassKey(event) }

// searchEntry gives the keys back on Enter or Escape.
type searchEntry struct{ widget.Entry }

func (e *searchEntry) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		e.SetText("")
	} else if event.Name != fyne.KeyReturn && event.Name != fyne.KeyEnter {
		e.Entry.TypedKey(event)
		return
	}
	if canvas := look.CanvasOf(e); canvas != nil {
		canvas.Unfocus()
	}
}

func (e *searchEntry) TappedSecondary(event *fyne.PointEvent) {
	if look.CanvasOf(e) != nil {
		e.Entry.TappedSecondary(event)
	}
}

func newList(tool *layouttool.Tool, dialogs *dialog.Stack, tips *hud.Tips) *List {
	l := &List{tool: tool, Rows: &Rows{}, search: &searchEntry{}}
	l.Rows.HideSeparators = true
	l.Rows.Length = func() int { return len(l.shown) }
	l.Rows.CreateItem = func() fyne.CanvasObject { return newRowView(tool, dialogs) }
	l.Rows.UpdateItem = func(i int, item fyne.CanvasObject) {
		if i < len(l.shown) {
			item.(*rowView).show(l.shown[i], tips.Icon(l.shown[i].kind))
		}
	}
	l.Rows.OnSelected = func(i int) {
		if name := l.shown[i].name; name != l.selected {
			dialogs.Canvas().Unfocus()
			tool.Select(name)
		}
	}
	l.Rows.ExtendBaseWidget(l.Rows)
	l.search.PlaceHolder = "Search by name or kind"
	l.search.OnChanged = func(string) { l.filter() }
	l.search.ExtendBaseWidget(l.search)
	l.room = &canvas.Rectangle{FillColor: theme.Color(theme.ColorNameInputBackground), CornerRadius: 4}
	l.Content = container.NewVBox(l.search, container.NewStack(l.room, l.Rows))
	l.Content.Hide()
	return l
}

// fit gives the list its share of a panel of some height, and reports whether that is a change.
// Half a row shows that there are more.
func (l *List) fit(panelHeight float32) (moved bool) {
	const others, share, fewest = 200, 0.4, 2 // the points that the kinds and the heading take, and of the rest
	pitch := rowHeight + theme.Padding()
	most := float32(max(int((panelHeight-others)*share/pitch), fewest)) + 0.5
	height := min(float32(max(len(l.all), 1)), most)*pitch - theme.Padding()
	moved = height != l.room.MinSize().Height
	l.room.SetMinSize(fyne.NewSize(0, height))
	return moved
}

// show reports whether objects have come or gone.
func (l *List) show(objects []sim.Object, selected string) (moved bool) {
	rows := make([]row, len(objects))
	for i, o := range objects {
		rows[i] = row{o.Name, o.Kind, o.Hidden}
	}
	if selected == l.selected && slices.Equal(rows, l.all) {
		return false
	}
	moved = len(rows) != len(l.all)
	l.all = rows
	l.selected = selected
	l.Content.Hidden = len(rows) == 0
	l.search.Hidden = len(rows) < searchFrom && l.search.Text == ""
	l.filter()
	return moved
}

func (l *List) filter() {
	wanted := strings.ToLower(strings.TrimSpace(l.search.Text))
	l.shown = slices.DeleteFunc(slices.Clone(l.all), func(r row) bool {
		return !strings.Contains(r.name, wanted) && !strings.HasPrefix(r.kind, wanted)
	})
	l.Rows.Refresh()
	if i := l.selectedRow(); i >= 0 {
		l.Rows.Select(i)
	} else {
		l.Rows.UnselectAll()
	}
}

func (l *List) selectedRow() int {
	return slices.IndexFunc(l.shown, func(r row) bool { return r.name == l.selected })
}

// reveal scrolls to the selected row.
func (l *List) reveal() {
	if i := l.selectedRow(); i >= 0 {
		l.Rows.ScrollTo(i)
	}
}

// rowView is an object's icon, its name, and an eye that hides it.
type rowView struct {
	widget.BaseWidget
	row  row
	icon *widget.Icon
	name *canvas.Text
	eye  *look.Button
}

func newRowView(tool *layouttool.Tool, dialogs *dialog.Stack) *rowView {
	v := &rowView{icon: widget.NewIcon(nil), name: &canvas.Text{TextSize: theme.TextSize()}}
	toggle := func() { tool.ToggleHidden(v.row.name) }
	v.eye = look.NewQuietButton("", theme.VisibilityIcon(), dialogs.AfterTyping(toggle))
	v.ExtendBaseWidget(v)
	return v
}

func (v *rowView) MinSize() fyne.Size { return fyne.NewSquareSize(rowHeight) }

func (v *rowView) CreateRenderer() fyne.WidgetRenderer {
	row := look.Row(look.Padded(0, 0, 5, 4, v.icon), v.name, v.eye)
	return widget.NewSimpleRenderer(look.Padded(0, 0, 0, theme.ScrollBarSize(), row))
}

func (v *rowView) show(r row, icon fyne.Resource) {
	if r == v.row {
		return
	}
	const widestName = 270
	v.row = r
	v.name.Text = look.Fitted(r.name, v.name.TextSize, v.name.TextStyle, widestName)
	v.name.Color = theme.Color(theme.ColorNameForeground)
	v.eye.Icon = theme.NewDisabledResource(theme.VisibilityIcon())
	if r.isHidden {
		v.name.Color = theme.Color(theme.ColorNameDisabled)
		v.eye.Icon = theme.VisibilityOffIcon()
	}
	v.icon.Resource = icon
	v.Refresh()
}
