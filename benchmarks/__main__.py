from benchmarks import agreement, decoding, speed, stale, style

speed.main([])
decoding.main()
style.main()
stale.main()
raise SystemExit(agreement.main())
