package app

import (
	"encoding/json"

	"vitrine/assets"
	"vitrine/theme"
)

// LoadTour makes the built-in presentation the workspace.
func (a *App) LoadTour() {
	var tour workspaceFile
	if err := json.Unmarshal(assets.Tour, &tour); err != nil {
		panic(err) // it is compiled in
	}
	a.replaceWorkspace("Take the tour", tour.Workspace)
}

// StartTour plays the built-in presentation.
func (a *App) StartTour() {
	a.LoadTour()
	a.Present(true)
}

func (a *App) tourAction() theme.Action {
	return theme.Action{Name: "Take the tour", Icon: iconPresent, Do: a.StartTour}
}
