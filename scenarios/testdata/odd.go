package specs

import . "github.com/onsi/ginkgo/v2"

var _ = Describe("odd", func() {
	It("panics", func() { panic("on purpose") })
	It("has no trial", func() {})
	PIt("is pending")
})
