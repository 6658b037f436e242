// Package browse is the file dialog. It is drawn in the window, so it needs no desktop service.
package browse

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vitrine/app/open"
	"vitrine/panels"
	"vitrine/theme"
)

// Dialog asks for files to open, or for a name to save under.
type Dialog struct {
	title      string
	folder     string
	visits     int // tells a new look at a folder from the last
	selected   []string
	problem    string
	opened     func(paths []string)
	saved      func(path string)
	name       string
	extensions []string
	replacing  string // the path that the user has been warned of

	listing panels.Async[visit, []entry]
	widgets
}

type visit struct {
	folder string
	number int
}

type entry struct {
	name   string
	folder bool
	size   int64
	when   string
}

// AskToOpen shows the dialog in a folder, and calls opened with what the user chooses.
func (d *Dialog) AskToOpen(title, folder string, opened func(paths []string)) {
	d.begin(title, folder)
	d.opened, d.saved = opened, nil
	d.pathField.Focus()
}

// AskToSave suggests a name, and calls saved with a path that ends in one of the extensions.
func (d *Dialog) AskToSave(title, folder, name string, extensions []string, saved func(path string)) {
	d.begin(title, folder)
	d.opened, d.saved, d.name, d.extensions = nil, saved, name+extensions[0], extensions
	d.nameField.Focus()
}

// begin stays in the folder of the last time, if there was one.
func (d *Dialog) begin(title, folder string) {
	d.title, d.popup = title, theme.Popup{Open: true}
	if d.folder != "" {
		folder = d.folder
	}
	folder, _ = filepath.Abs(folder)
	d.enter(folder)
}

func (d *Dialog) enter(folder string) {
	d.folder, d.selected, d.problem, d.replacing = folder, nil, "", ""
	d.visits++
	d.list.ScrollTo(0)
}

// resolve makes a typed path absolute.
func (d *Dialog) resolve(typed string) string {
	if home, err := os.UserHomeDir(); err == nil && (typed == "~" || strings.HasPrefix(typed, "~/")) {
		return filepath.Join(home, typed[1:])
	}
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(d.folder, typed)
}

// visit goes into a folder, or chooses a file.
func (d *Dialog) visit(typed string) {
	path := d.resolve(typed)
	switch stat, err := os.Stat(path); {
	case err == nil && stat.IsDir():
		d.enter(path)
	case d.saved != nil:
		d.name = typed
		d.save()
	case err != nil && open.LooksRemote(typed):
		d.popup.Open = false
		d.opened([]string{typed})
	case err != nil:
		d.problem = "There is no " + path + "."
	default:
		d.folder, d.selected = filepath.Dir(path), []string{filepath.Base(path)}
		d.open()
	}
}

// open chooses what is selected, or else the folder itself.
func (d *Dialog) open() {
	paths := []string{d.folder}
	if len(d.selected) > 0 {
		paths = nil
	}
	for _, name := range d.selected {
		paths = append(paths, filepath.Join(d.folder, name))
	}
	d.popup.Open = false
	d.opened(paths)
}

// save asks a second time before it replaces a file.
func (d *Dialog) save() {
	if strings.TrimSpace(d.name) == "" {
		return
	}
	if d.extension() == "" {
		d.name += d.extensions[0]
	}
	path := d.resolve(d.name)
	if _, err := os.Stat(path); err == nil && d.replacing != path {
		d.replacing, d.problem = path, filepath.Base(path)+" exists already."
		return
	}
	d.popup.Open = false
	d.saved(path)
}

// extension returns the one that the name ends in, if it is among those offered.
func (d *Dialog) extension() string {
	if extension := strings.ToLower(filepath.Ext(d.name)); slices.Contains(d.extensions, extension) {
		return extension
	}
	return ""
}

func (d *Dialog) rename(name string) { d.name, d.replacing, d.problem = name, "", "" }

// list reads a folder: folders first, and nothing hidden.
func list(ctx context.Context, folder string) ([]entry, error) {
	found, err := os.ReadDir(folder)
	var entries []entry
	for _, file := range found {
		if stat, err := os.Stat(filepath.Join(folder, file.Name())); err == nil && !strings.HasPrefix(file.Name(), ".") {
			entries = append(entries, entry{file.Name(), stat.IsDir(), stat.Size(), stat.ModTime().Format("2006-01-02 15:04")})
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.folder == b.folder {
			return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
		} else if a.folder {
			return -1
		}
		return 1
	})
	return entries, err
}
