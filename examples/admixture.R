# Draws a fit's admixture plot from its CSV files, in base R.
#
#   Rscript examples/admixture.R results/example/ggp admixture.pdf

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) != 2) stop("usage: Rscript admixture.R FIT_FOLDER OUTPUT.pdf", call. = FALSE)
folder <- arguments[1]

# IDs are text: a language may be called NA, and 1.1 is not 1.10.
read <- function(name) {
  read.csv(file.path(folder, name), colClasses = "character", na.strings = character(),
           encoding = "UTF-8")
}
theta <- read("theta.csv")
languages <- read("languages.csv")

# A row for each component, a column for each language.
shares <- matrix(0, max(as.integer(theta$component)), nrow(languages))
shares[cbind(as.integer(theta$component), match(theta$language, languages$language))] <-
  as.numeric(theta$mean)
by_main_component <- order(apply(shares, 2, which.max), -apply(shares, 2, max))

# Cairo can draw names in any script.
device <- if (capabilities("cairo")) cairo_pdf else pdf
device(arguments[2], width = max(7, 2 + 0.16 * ncol(shares)), height = 4.5)
par(mar = c(8, 4, 2, 5), las = 2, xpd = TRUE)
colours <- hcl(h = 137.5 * seq_len(nrow(shares)) + 110, c = 60, l = rep_len(c(50, 72), nrow(shares)))
barplot(shares[, by_main_component, drop = FALSE], names.arg = languages$name[by_main_component],
        col = colours, border = NA, space = 0.1, xaxs = "i", cex.names = 0.7,
        ylab = "Share of words")
legend(par("usr")[2], 1, seq_len(nrow(shares)), fill = colours, border = NA, bty = "n",
       title = "Component", cex = 0.8, ncol = ceiling(nrow(shares) / 20))
if (any(grepl('^  "simulated": true', readLines(file.path(folder, "run.json"))))) {
  title("Simulated data", adj = 1, cex.main = 0.8)
}
invisible(dev.off())
cat("Drew", ncol(shares), "languages and", nrow(shares), "components in", arguments[2], "\n")
