package open

// The formats that the workbench and the command line read.
import (
	_ "vitrine/loaders/connection" // registers itself
	_ "vitrine/loaders/gadget"     // registers itself
	_ "vitrine/loaders/nifti"      // registers itself
	_ "vitrine/loaders/numpy"      // registers itself
	_ "vitrine/loaders/tables"     // registers the table formats
	_ "vitrine/loaders/tipsy"      // registers itself
)
