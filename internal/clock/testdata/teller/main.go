// Teller prints the time for each line that it reads.
package main

import (
	"bufio"
	"fmt"
	"os"
	"syscall"
	"time"
)

var now = func() int64 { return time.Now().Unix() }

func main() {
	if os.Getenv("GETTIMEOFDAY") != "" {
		now = func() int64 {
			var told syscall.Timeval
			_ = syscall.Gettimeofday(&told)
			return told.Sec
		}
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		time.Sleep(time.Millisecond) // which must end, whatever the clock says
		fmt.Println(now())
	}
}
