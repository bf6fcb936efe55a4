variable "text" {
  type    = string
  default = 5
}
variable "nothing" {
  type    = string
  default = null
}
variable "names" {
  type    = set(string)
  default = ["b", "a", "b", 1]
}
variable "any" {
  type    = list(any)
  default = [1, "a"]
}
variable "tags" {
  type    = map(any)
  default = { a = true, b = "x" }
}
variable "vaults" {
  type = map(object({
    sku  = optional(string, "standard")
    days = optional(number)
    acls = optional(object({ action = optional(string, "Deny"), ips = optional(list(string), []) }), {})
  }))
  default = { a = {}, b = { sku = null, days = "7", acls = { action = "Allow" }, extra = 1 } }
}
