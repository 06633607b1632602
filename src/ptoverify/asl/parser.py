"""Recursive-descent parsing of statements and declarations."""

from __future__ import annotations

from dataclasses import replace

from ptoverify.asl import syntax as s
from ptoverify.asl.parse_expressions import ExpressionParser
from ptoverify.asl.source import Source

_BLOCK_ENDS = frozenset(("end", "else", "elsif", "when", "otherwise", "until", "catch", "EOF"))
QUALIFIERS = ("pure", "readonly", "noreturn", "impdef", "implementation")


def parse_expression(source: Source) -> s.Expr:
    """A text that is one expression and nothing more."""
    parser = Parser(source)
    node = parser.expression()
    parser.expect("EOF")
    return node


class Parser(ExpressionParser):
    # Statements

    def block(self) -> list[s.Stmt]:
        self.descend("blocks")
        statements = [self._statement()]
        while self.kinds[self.at] not in _BLOCK_ENDS:
            statements.append(self._statement())
        self.depths["blocks"] -= 1
        return statements

    def closed_block(self) -> list[s.Stmt]:
        body = self.block()
        self.expect("end")
        return body

    def _statement(self) -> s.Stmt:
        """Each kind of statement is made with 0 for its end, which is set here after the `;`."""
        start, kind = self.starts[self.at], self.kinds[self.at]
        if kind in ("NAME", "(", "-"):
            statement = self._assignment(start)
        else:
            statement = self._keyword_statement(start, kind)
        self.expect(";")
        statement.end = self.end()
        return statement

    def _keyword_statement(self, start: int, kind: str) -> s.Stmt:
        self.at += 1
        match kind:
            case "if":
                return self._if(start)
            case "let" | "var":
                return self._declare(start, kind == "var")
            case "assert":
                return s.Assert(start, 0, self.expression())
            case "return":
                return s.Return(start, 0, None if self.kinds[self.at] == ";" else self.expression())
            case "case":
                return self._case(start)
            case "for":
                return self._for(start)
            case "while":
                condition, limit = self.expression(), self._after("looplimit")
                self.expect("do")
                return s.While(start, 0, False, condition, limit, self.closed_block())
            case "repeat":
                body = self.block()
                self.expect("until")
                return s.While(start, 0, True, self.expression(), self._after("looplimit"), body)
            case "try":
                return self._try(start)
            case "throw":
                return s.Throw(start, 0, self.expression())
            case "print" | "println":
                return s.Print(start, 0, self._operands(), kind == "println")
            case "pragma":
                self.name()
                self._operands()
                return s.Pass(start, 0)
            case "pass":
                return s.Pass(start, 0)
            case "unreachable":
                return s.Unreachable(start, 0)
        self.at -= 1
        self.unexpected("a statement")

    def _after(self, keyword: str) -> s.Expr | None:
        return self.expression() if self.accept(keyword) else None

    def _operands(self) -> list[s.Expr]:
        if self.kinds[self.at] == ";":
            return []
        operands = [self.expression()]
        while self.accept(","):
            operands.append(self.expression())
        return operands

    def _if(self, start: int) -> s.Stmt:
        branches: list[tuple[s.Expr, list[s.Stmt]]] = []
        while not branches or self.accept("elsif"):
            condition = self.expression()
            self.expect("then")
            branches.append((condition, self.block()))
        otherwise = self.block() if self.accept("else") else []
        self.expect("end")
        return s.If(start, 0, branches, otherwise)

    def _case(self, start: int) -> s.Stmt:
        value = self.expression()
        self.expect("of")
        alternatives: list[s.When] = []
        while not alternatives or self.kinds[self.at] == "when":
            begins = self.starts[self.at]
            self.expect("when")
            patterns, where, body = self.case_patterns(), self._after("where"), self._arm()
            alternatives.append(s.When(begins, self.end(), patterns, where, body))
        return s.Case(start, 0, value, alternatives, self._otherwise())

    def _try(self, start: int) -> s.Stmt:
        body = self.block()
        self.expect("catch")
        catchers: list[s.Catcher] = []
        while not catchers or self.kinds[self.at] == "when":
            begins = self.starts[self.at]
            self.expect("when")
            named = self.kinds[self.at : self.at + 2] == ["NAME", ":"]
            name, type_ = self.typed_name() if named else (None, self.type())
            handler = self._arm()
            catchers.append(s.Catcher(begins, self.end(), name, type_, handler))
        return s.Try(start, 0, body, catchers, self._otherwise())

    def _arm(self) -> list[s.Stmt]:
        self.expect("=>")
        return self.block()

    def _otherwise(self) -> list[s.Stmt] | None:
        body = self._arm() if self.accept("otherwise") else None
        self.expect("end")
        return body

    def _for(self, start: int) -> s.Stmt:
        name = self.name()
        self.expect("=")
        first = self.expression()
        down = self.accept("downto")
        if not down:
            self.expect("to")
        last, limit = self.expression(), self._after("looplimit")
        self.expect("do")
        return s.For(start, 0, name, first, last, down, limit, self.closed_block())

    def _declare(self, start: int, mutable: bool) -> s.Stmt:
        names: list[str | None]
        if unpack := self.accept("("):
            names = self.listed(self._name_or_discard, ")")
            if len(names) < 2 or not any(names):
                self.refuse("a declaration in parentheses needs two items, and a name")
        else:
            names = [*self._names(mutable)]
        type_ = self.type() if self.accept(":") else None
        value = self._initial_value(
            optional=mutable and type_ is not None, allowed=unpack or len(names) == 1
        )
        return s.Declare(start, 0, mutable, names, unpack, type_, value)

    def _names(self, several: bool) -> list[str]:
        names = [self.name()]
        while several and self.accept(","):
            names.append(self.name())
        return names

    def _initial_value(self, optional: bool, allowed: bool) -> s.Expr | None:
        if not allowed and not optional:
            self.unexpected("`:`")
        if not allowed or (optional and self.kinds[self.at] != "="):
            return None
        self.expect("=")
        return self.expression()

    def _name_or_discard(self) -> str | None:
        return None if self.accept("-") else self.name()

    def _assignment(self, start: int) -> s.Stmt:
        if self.accept("("):
            items = self.listed(self._target, ")")
            if len(items) < 2:
                self.refuse("an assignment to a tuple needs two items")
            target: s.Expr = s.Tuple(start, self.end(), items)
        else:
            target = self._target()
        if isinstance(target, s.Call) and self.kinds[self.at] == ";":
            return s.Invoke(start, 0, target)
        self.expect("=")
        return s.Assign(start, 0, target, self.expression())

    def _target(self) -> s.Expr:
        start = self.starts[self.at]
        if self.accept("-"):
            return s.Discard(start, self.end())
        target = self._named(start, self.name())
        while self.kinds[self.at] in (".", "[", "[["):
            if self.kinds[self.at : self.at + 2] == [".", "("]:
                self.at += 2
                names, end = self.listed(self._name_or_discard, ")"), self.end()
                items: list[s.Expr] = [
                    s.Field(start, end, target, n) if n else s.Discard(start, end) for n in names
                ]
                return s.Tuple(start, end, items)
            target = self.selector(start, target)
        return target

    # Declarations

    def signatures(self) -> list[s.Signature]:
        """A function's signature, or an accessor's getter and setter, through its `begin`."""
        start = self.starts[self.at]
        qualifiers = frozenset(word for word in QUALIFIERS if self.accept(word))
        accessor = self.accept("accessor")
        if not accessor:
            self.expect("func")
        name = self.name()
        parameters = self.listed(self._parameter, "}") if self.accept("{") else []
        arguments = self.parenthesised(self.typed_name)
        head = s.Signature(start, 0, name, "func", qualifiers, parameters, arguments, None, None)
        if accessor:
            self.expect("<=>")
            value = self.typed_name()
        else:
            head.result = self.type() if self.accept("=>") else None
            head.recursion_limit = self._after("recurselimit")
        head.end = self.end()
        self.expect("begin")
        if not accessor:
            return [head]
        return [
            replace(head, role="getter", result=value[1]),
            replace(head, role="setter", arguments=[value, *arguments]),
        ]

    def _parameter(self) -> tuple[str, s.Type | None]:
        return self.name(), self.type() if self.accept(":") else None

    def bodies(self) -> dict[str, list[s.Stmt]]:
        """A whole subprogram's statements, by role."""
        roles = [signature.role for signature in self.signatures()]
        bodies = {}
        if roles == ["func"]:
            bodies["func"] = self.block()
        else:
            if self.kinds[self.at] == "setter":
                roles.reverse()
            for role in roles:
                if role == "getter":
                    self.accept("readonly")
                self.expect(role)
                bodies[role] = self.closed_block()
                self.expect(";")
        for token in ("end", ";", "EOF"):
            self.expect(token)
        return bodies

    def data_declarations(self) -> list[s.TypeDeclaration | s.GlobalDeclaration]:
        """The types, globals and pragmas that stand between two subprograms."""
        declarations: list[s.TypeDeclaration | s.GlobalDeclaration] = []
        while (kind := self.kinds[self.at]) != "EOF":
            start = self.starts[self.at]
            if kind == "pragma":
                self._statement()
            elif self.accept("type"):
                name = self.name()
                self.expect("of")
                type_ = self._declared_type("enumeration", "record", "exception")
                self.expect(";")
                declarations.append(s.TypeDeclaration(start, self.end(), name, type_))
            elif kind in ("var", "let", "constant", "config"):
                declarations += self._globals(start, self.expect(kind))
            else:
                self.unexpected("a declaration")
        return declarations

    def _globals(self, start: int, keyword: str) -> list[s.GlobalDeclaration]:
        names = self._names(keyword == "var")
        if keyword == "config" and self.kinds[self.at] != ":":
            self.unexpected("`:`")
        type_ = self._declared_type("collection") if self.accept(":") else None
        value = self._initial_value(
            optional=keyword == "var" and type_ is not None, allowed=len(names) == 1
        )
        self.expect(";")
        return [s.GlobalDeclaration(start, self.end(), n, keyword, type_, value) for n in names]

    def _declared_type(self, *keywords: str) -> s.Type:
        start, kind = self.starts[self.at], self.kinds[self.at]
        if kind not in keywords:
            return self.type()
        self.at += 1
        self.expect("{")
        if kind == "enumeration":
            labels = self.listed(self.name, "}", trailing=True)
            return s.EnumerationType(start, self.end(), labels)
        if self.accept("-"):
            self.expect("}")
            return s.RecordType(start, self.end(), kind, [])
        fields = self.listed(self.typed_name, "}", trailing=True)
        return s.RecordType(start, self.end(), kind, fields)
