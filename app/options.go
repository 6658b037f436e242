package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gioui.org/layout"
	"github.com/spf13/pflag"

	"vitrine/app/open"
	"vitrine/app/open/loadflags"
	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/panels/state"
	"vitrine/theme"
)

// optionsForm lets the user say how a file is to be read, in the command line's terms.
type optionsForm struct {
	popup   theme.Popup
	title   string
	remark  string
	names   []string
	typed   map[string]string
	nulls   []string // as they were given, as one may hold a comma
	problem error
	apply   func(loaders.Options)

	list            theme.List
	fields          theme.States[string, theme.Field]
	cancel, confirm theme.Button
}

var (
	textOptions   = []string{"delimiter", "encoding", "decimal", "date-order", "skip", "header", "footer", "null", "array", "as"}
	volumeOptions = []string{"spacing", "unit", "orientation", "series", "array"}
	rawOptions    = []string{"shape", "type", "offset", "spacing", "unit", "orientation"}
)

func (f *optionsForm) ask(title, remark string, names []string, opts loaders.Options, apply func(loaders.Options)) {
	*f = optionsForm{popup: theme.Popup{Open: true}, title: title, remark: remark, names: names, typed: map[string]string{}, apply: apply}
	var given map[string]json.RawMessage
	encoded, _ := json.Marshal(opts) // plain strings and numbers, named as the flags are
	_ = json.Unmarshal(encoded, &given)
	for name, value := range given {
		var text string
		if json.Unmarshal(value, &text) != nil { // a number, or a list of them
			text = strings.Trim(string(value), "[]")
		}
		f.typed[strings.ReplaceAll(name, "_", "-")] = text
	}
	f.typed["null"], f.nulls = strings.Join(opts.Null, ","), opts.Null
	f.fields.Of(names[0]).Focus()
}

func (f *optionsForm) submit() {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	opts := loadflags.Add(flags)
	for name, text := range f.typed {
		values := []string{text}
		switch name {
		case "null":
			if values = f.nulls; text != strings.Join(f.nulls, ",") {
				values = strings.Split(text, ",")
			}
		case "shape", "spacing":
			values = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", x×", r) })
		}
		for i := 0; i < len(values) && text != ""; i++ {
			if flags.Set(name, values[i]) != nil {
				f.problem = fmt.Errorf("%q is no valid %s", text, name)
				return
			}
		}
	}
	f.popup.Open = false
	f.apply(*opts)
}

func (a *App) layoutOptions(gtx layout.Context) {
	f, th := &a.options, a.theme
	if !f.popup.Open {
		return
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	loadflags.Add(flags)
	var rows []layout.Widget
	for _, name := range f.names {
		_, usage := pflag.UnquoteUsage(flags.Lookup(name))
		text := theme.Text{
			Label: name, Value: f.typed[name], Hint: strings.TrimSuffix(usage, "; may be repeated"),
			Changed: func(text string) { f.typed[name] = text }, Submitted: func(string) { f.submit() },
		}
		rows = append(rows, theme.Pad(0, 2, th.Labelled(name, 80, th.TextField(f.fields.Of(name), text))))
	}
	problem := ""
	if f.problem != nil {
		problem = f.problem.Error()
	}
	th.Dialog(gtx, &f.popup, 560, f.title, theme.Column(theme.Gap,
		th.Label(f.remark).Dim().Lines(6).Layout, th.Scrolled(&f.list, rows...),
		theme.Spread(nil, th.Label(problem).Color(th.Danger).Layout,
			th.Button(&f.cancel, theme.Action{Name: "Cancel", Do: func() { f.popup.Open = false }}),
			th.Primary(&f.confirm, theme.Action{Name: "Load", Do: f.submit}))))
}

// OptionsAction loads a dataset again with other options, and keeps its views.
func (a *App) OptionsAction(id string) theme.Action {
	entry, isOpen := a.store.Workspace().Dataset(id)
	names := textOptions
	if opts := optionsOf(entry); opts.Shape != nil {
		names = rawOptions
	} else if entry.Kind == data.KindVolume {
		names = volumeOptions
	}
	return theme.Action{Name: "Load options…", Disabled: !isOpen || entry.Kind == data.KindParticles || open.IsExample(entry.Paths[0]), Do: func() {
		a.options.ask("Load "+entry.Name+" again", "What is left empty is taken from the file.", names, optionsOf(entry), func(opts loaders.Options) {
			a.openAll(opts, [][]string{entry.Paths}, id)
		})
	}}
}

// optionsFor returns what to offer for a file that failed to load: the form for its options, if any could help.
func (a *App) optionsFor(paths []string, opts loaders.Options, err error) (offer theme.Action, needed bool) {
	names := textOptions
	if needed = errors.Is(err, loaders.ErrShapeNeeded); needed || opts.Shape != nil {
		names = rawOptions
	} else if !strings.Contains(err.Error(), " --") {
		return offer, false
	}
	remark := strings.TrimSuffix(err.Error(), ": "+loaders.ErrShapeNeeded.Error())
	return theme.Action{Name: "Load options…", Do: func() {
		a.options.ask("Open "+open.Name(paths), remark, names, opts, func(opts loaders.Options) { a.openAll(opts, [][]string{paths}, "") })
	}}, needed
}

// supersede gives a dataset a new source, or closes it if that is of another kind.
func supersede(w *state.Workspace, id string, with state.Dataset) {
	for i, old := range w.Datasets {
		if old.ID == id && old.Kind == with.Kind {
			with.ID = id
			w.Datasets[i] = with
			return
		}
	}
	w.Remove(id)
}
