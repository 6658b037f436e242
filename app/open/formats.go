package open

// The formats that the workbench and the command line read.
import (
	_ "vitrine/loaders/nifti"  // registers itself
	_ "vitrine/loaders/numpy"  // registers itself
	_ "vitrine/loaders/tables" // registers the table formats
)
