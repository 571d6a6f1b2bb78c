// Teller reads a number of seconds, waits for that long, and prints the time.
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
		pause, _ := time.ParseDuration(lines.Text() + "s")
		time.Sleep(pause)
		fmt.Println(now())
	}
}
