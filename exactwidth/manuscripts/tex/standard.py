"""The commands that every LaTeX run has, and those whose meaning a manuscript cannot take away."""


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


SECTIONS = {
    f"\\{name}": level
    for level, name in enumerate(
        ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"), -1
    )
}
REFERENCES = commands("""
    ref eqref cref Cref autoref Autoref nameref vref Vref labelcref namecref nameCref subref prettyref thref zcref
""")
REFERENCE_RANGES = commands("crefrange Crefrange")
CITATIONS = commands("""
    cite citep citet citealp citealt citeauthor citeyear citeyearpar Cite Citep Citet parencite textcite autocite
    Parencite Textcite Autocite footcite fullcite shortcite citenum
""")
DISPLAYS = words("""
    equation align gather multline eqnarray displaymath flalign alignat dmath IEEEeqnarray
""")

#: Classes rebuild these by tricks that only TeX can follow, but an author may well take one for a symbol.
KEPT_FROM_CLASSES = commands("bf it rm sf sl tt sc cal part and")
#: Classes and packages rebuild these for their own bookkeeping or looks. Their part in the document stays the same.
KEPT = frozenset({*SECTIONS, *REFERENCES, *REFERENCE_RANGES, *CITATIONS}) | commands(r"""
    label tag nonumber notag qedhere begin end \ par item footnote caption title maketitle document enddocument
    input include usepackage RequirePackage documentclass newtheorem spnewtheorem relax intertext shortintertext
    left right appendix bibliography bibliographystyle tableofcontents author thanks
    normalsize small footnotesize scriptsize tiny large Large LARGE huge Huge
""")
KEPT -= KEPT_FROM_CLASSES
KEPT |= {f"\\{end}{name}{star}" for name in DISPLAYS for end in ("", "end") for star in ("", "*")}

#: A test of whether one of these is defined can be decided. Their arguments are ordinary groups.
STANDARD = (KEPT - {"\\chapter", "\\eqref", "\\tag"} - REFERENCES - REFERENCE_RANGES - CITATIONS) | commands("""
    part and ref cite
    def gdef edef xdef let futurelet global long expandafter noexpand csname endcsname iftrue iffalse if ifx
    ifnum ifdim ifcase ifodd ifcat ifmmode ifdefined ifcsname unless else fi or newif begingroup endgroup string
    newcommand renewcommand providecommand newenvironment renewenvironment DeclareRobustCommand the number
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max min
    Pr sec sin sinh sup tan tanh sum prod int oint bigcup bigcap frac sqrt over choose left right middle
    le leq ge geq ne neq ll gg in ni notin subset subseteq supset supseteq sim simeq approx equiv cong propto prec succ
    preceq succeq perp mid parallel to gets mapsto rightarrow leftarrow Rightarrow Leftarrow Leftrightarrow iff
    pm mp times div cdot ast star circ bullet cap cup vee wedge land lor neg lnot setminus oplus otimes odot
    infty nabla partial ell top bot forall exists emptyset prime Re Im dots ldots cdots vdots ddots
    langle rangle lceil rceil lfloor rfloor lbrace rbrace vert Vert big Big bigg Bigg bigl bigr Bigl Bigr quad qquad
    hat widehat bar overline underline tilde widetilde vec dot ddot check breve overbrace underbrace stackrel
    mathrm mathbf mathit mathsf mathtt mathcal mathop mathrel mathbin mathord displaystyle textstyle limits nolimits
    textbf textit textrm textsf texttt textsc textup textsl textnormal emph mbox hbox vbox parbox
    bfseries itshape rmfamily sffamily ttfamily scshape normalfont em bf it rm sf tt sc noindent centering
    newpage clearpage smallskip medskip bigskip hfill vfill newline linebreak pagebreak hspace vspace
    P S L O H AA AE OE aa ae oe ss
""")
