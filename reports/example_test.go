package reports_test

import (
	"fmt"
	"log"

	"github.com/retrydrill/retrydrill/reports"
)

func ExampleRead() {
	report, err := reports.Read("testdata/version-1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, "with exit code", report.ExitCode())
	fmt.Println(report.Trials[0].Name(), report.Trials[0].Verdict)
	// Output:
	// fail with exit code 1
	// clean pass
}
